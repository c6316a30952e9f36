package com.sun.tools.javac.api;

import com.sun.source.tree.CompilationUnitTree;
import com.sun.tools.javac.util.Context;
import com.sun.tools.javac.util.JCDiagnostic;
import com.sun.tools.javac.util.Log;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import javax.tools.Diagnostic;
import javax.tools.DiagnosticListener;
import javax.tools.JavaFileObject;

/** Runs {@code javac -g} on sources in memory. The VM calls {@link #compile(String[], String[])} and reads its result. */
public final class Driver implements DiagnosticListener<JavaFileObject> {
    private final List<String> options = new ArrayList<>(List.of("-g", "-proc:none"));
    private final Context context = new Context();
    private final List<String> diagnostics = new ArrayList<>();
    private final CallRecorder.Calls calls = new CallRecorder.Calls(context);
    private boolean failed;

    private Driver() {}

    /** The packs, and the class path that the VM has mounted. */
    private static final class VmClasses implements MemoryFileManager.Classes {
        @Override
        public native byte[] read(String module, String path);

        @Override
        public native String[] list(String module, String folder, boolean deep);
    }

    static Object[] compile(String[] sources, String[] options) {
        return compile(sources, new VmClasses(), options);
    }

    /**
     * Compiles {@code sources}, which holds names and texts in turn. Returns five arrays: the paths of the class
     * files, their contents, for each diagnostic the ten strings that {@link #report} lists, the source of each class,
     * and the calls as {@link CallRecorder} lists them.
     */
    public static Object[] compile(String[] sources, MemoryFileManager.Classes classes, String... options) {
        List<SourceFile> files = new ArrayList<>();
        for (int i = 0; i < sources.length; i += 2) {
            files.add(new SourceFile(sources[i], sources[i + 1]));
        }
        Driver driver = new Driver();
        driver.options.addAll(List.of(options));
        MemoryFileManager manager = new MemoryFileManager(classes);
        Map<String, byte[]> output = driver.run(files, manager);
        List<String> origins = new ArrayList<>();
        for (String path : output.keySet()) {
            origins.add(manager.origins.get(path));
        }
        return new Object[] {
            output.keySet().toArray(new String[0]),
            output.values().toArray(new byte[0][]),
            driver.diagnostics.toArray(new String[0]),
            origins.toArray(new String[0]),
            driver.calls.generated.toArray(new String[0])
        };
    }

    private Map<String, byte[]> run(List<SourceFile> files, MemoryFileManager manager) {
        StringWriter chatter = new StringWriter();
        JavacTaskImpl task = (JavacTaskImpl)
                JavacTool.create().getTask(new PrintWriter(chatter), manager, this, options, null, files, context);
        try {
            for (CompilationUnitTree unit : task.parse()) {
                ((SourceFile) unit.getSourceFile()).nameAfterPublicClass(unit);
                if (!failed) {
                    calls.findIn(unit);
                }
            }
            // The command line stops at syntax errors, where the API would go on to report their consequences.
            if (!failed) {
                task.generate();
            }
        } catch (IllegalStateException | StackOverflowError crash) {
            if (crash.getCause() instanceof OutOfMemoryError) {
                throw (OutOfMemoryError) crash.getCause();
            }
            if (!(crash instanceof StackOverflowError || crash.getCause() instanceof StackOverflowError)) {
                throw crash;
            }
            String message = "the source is nested too deeply for javac's stack";
            diagnostics.addAll(List.of("ERROR", "", "0", "0", "0", "0", "siphon.too.deep", "", message, message));
            failed = true;
        }
        return failed ? Map.of() : manager.output;
    }

    @Override
    public void report(Diagnostic<? extends JavaFileObject> wrapped) {
        JCDiagnostic diagnostic = (JCDiagnostic) wrapped;
        failed |= diagnostic.getKind() == Diagnostic.Kind.ERROR;
        DiagnosticFormatter<JCDiagnostic> formatter = Log.instance(context).getDiagnosticFormatter();
        Object[] arguments = diagnostic.getArgs();
        diagnostics.addAll(List.of(
                diagnostic.getKind().name(),
                diagnostic.getSource() == null ? "" : diagnostic.getSource().getName(),
                position(diagnostic.getLineNumber()),
                position(diagnostic.getColumnNumber()),
                position(diagnostic.getStartPosition()),
                position(diagnostic.getEndPosition()),
                diagnostic.getCode(),
                arguments == null || arguments.length == 0 ? "" : String.valueOf(arguments[0]),
                formatter.formatMessage(diagnostic, Locale.ROOT),
                formatter.format(diagnostic, Locale.ROOT)));
    }

    private static String position(long position) {
        return Long.toString(Math.max(position, 0));
    }
}
