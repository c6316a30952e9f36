package com.sun.tools.javac.api;

import com.sun.source.tree.ClassTree;
import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.tree.Tree;
import java.net.URI;
import java.net.URISyntaxException;
import javax.lang.model.SourceVersion;
import javax.lang.model.element.Modifier;
import javax.tools.SimpleJavaFileObject;

/**
 * A source file under the name that it ought to have had. Javac derives a compact file's class and every class's
 * {@code SourceFile} from the name, and browsers and editors make names such as {@code Main (1).java.txt}.
 */
final class SourceFile extends SimpleJavaFileObject {
    private final String name;
    private final String text;
    /** The proper name, less its {@code .java}. */
    private String stem;

    SourceFile(String name, String text) {
        super(locate(""), Kind.SOURCE);
        this.name = name;
        this.text = text;
        stem = stemOf(name);
    }

    private static String stemOf(String name) {
        String stem = name.substring(Math.max(name.lastIndexOf('/'), name.lastIndexOf('\\')) + 1);
        if (stem.startsWith("package-info.") || stem.startsWith("module-info.")) {
            return stem.substring(0, stem.indexOf('.'));
        }
        int end = 0;
        while (end < stem.length() && stem.charAt(end) != '.' && stem.charAt(end) != '(') {
            end++;
        }
        char[] letters = stem.substring(0, end).strip().toCharArray();
        for (int i = 0; i < letters.length; i++) {
            letters[i] = Character.isJavaIdentifierPart(letters[i]) ? letters[i] : '_';
        }
        stem = new String(letters);
        return SourceVersion.isName(stem) ? stem : "Main".concat(stem);
    }

    private static URI locate(String file) {
        try {
            return new URI("siphon", null, "/".concat(file), null);
        } catch (URISyntaxException impossible) {
            throw new AssertionError(impossible);
        }
    }

    /** Takes the name of the file's public class, if it has one and is not already named after one. */
    void nameAfterPublicClass(CompilationUnitTree unit) {
        String first = null;
        for (Tree tree : unit.getTypeDecls()) {
            if (tree instanceof ClassTree type && type.getModifiers().getFlags().contains(Modifier.PUBLIC)) {
                if (type.getSimpleName().contentEquals(stem)) {
                    return;
                }
                first = first == null ? type.getSimpleName().toString() : first;
            }
        }
        stem = first == null ? stem : first;
    }

    /** Diagnostics use this, and so show the name that the user knows. */
    @Override
    public String getName() {
        return name;
    }

    @Override
    public URI toUri() {
        return locate(stem.concat(Kind.SOURCE.extension));
    }

    @Override
    public boolean isNameCompatible(String simpleName, Kind kind) {
        return kind == Kind.SOURCE && simpleName.equals(stem);
    }

    @Override
    public CharSequence getCharContent(boolean ignoreEncodingErrors) {
        return text;
    }
}
