import static java.lang.constant.ConstantDescs.CD_Class;
import static java.lang.constant.ConstantDescs.CD_Object;
import static java.lang.constant.ConstantDescs.CD_char;
import static java.lang.constant.ConstantDescs.CD_long;
import static java.lang.constant.ConstantDescs.CD_void;

import java.lang.classfile.ClassFile;
import java.lang.classfile.ClassModel;
import java.lang.classfile.ClassTransform;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.CodeElement;
import java.lang.classfile.CodeTransform;
import java.lang.classfile.MethodModel;
import java.lang.classfile.MethodTransform;
import java.lang.classfile.TypeKind;
import java.lang.constant.ClassDesc;
import java.lang.constant.MethodTypeDesc;
import java.lang.reflect.AccessFlag;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * Changes single methods of the JDK's classes as they are packed, where replacing a whole class would mean writing it
 * again. Some native methods get a body in Java, and the methods that open up the library's objects get a check.
 */
final class Patches {
    /**
     * The JDK's classes, each with those of ours that have bodies for its native methods. A body is a static method of
     * the same name, whose first parameter is the receiver if there is one.
     */
    private static final Map<String, List<String>> BODIES = Map.of(
            "java/net/Inet4AddressImpl", List.of("java/net/LocalHost"),
            "sun/management/ClassLoadingImpl", List.of("sun/management/RuntimeBeans"),
            "sun/management/GarbageCollectorImpl", List.of("sun/management/MemoryBeans"),
            "sun/management/MemoryImpl", List.of("sun/management/MemoryBeans"),
            "sun/management/MemoryManagerImpl", List.of("sun/management/MemoryBeans"),
            "sun/management/MemoryPoolImpl", List.of("sun/management/MemoryBeans"),
            "sun/management/ThreadImpl", List.of("sun/management/ThreadBeans"),
            "sun/management/VMManagementImpl", List.of("sun/management/RuntimeBeans", "sun/management/ThreadBeans"));

    private static final ClassDesc GUARD = ClassDesc.of("jdk.internal.misc.Guard");
    private static final ClassDesc CONSTRUCTOR = ClassDesc.of("java.lang.reflect.Constructor");

    private final ClassFile classFiles = ClassFile.of();
    private final Function<String, byte[]> classes;

    /** {@code classes} returns a class file, given its internal name. */
    Patches(Function<String, byte[]> classes) {
        this.classes = classes;
    }

    /** The changed class files, by internal name. */
    Map<String, byte[]> all() {
        Map<String, byte[]> patched = new TreeMap<>();
        BODIES.forEach((name, helpers) -> patched.put(name, withBodies(parse(name), helpers.stream().map(this::parse).toList())));
        for (String name : List.of("sun/misc/Unsafe", "sun/reflect/ReflectionFactory")) {
            patched.put(name, withChecks(parse(name)));
        }
        return patched;
    }

    private ClassModel parse(String name) {
        return classFiles.parse(classes.apply(name));
    }

    private byte[] withBodies(ClassModel target, List<ClassModel> helpers) {
        return classFiles.transformClass(target, (builder, element) -> {
            if (element instanceof MethodModel method && method.flags().has(AccessFlag.NATIVE)) {
                String name = method.methodName().stringValue();
                MethodTypeDesc type = method.flags().has(AccessFlag.STATIC)
                        ? method.methodTypeSymbol()
                        : method.methodTypeSymbol().insertParameterTypes(0, target.thisClass().asSymbol());
                for (ClassModel helper : helpers) {
                    if (helper.methods().stream().anyMatch(it -> it.methodName().equalsString(name) && it.methodTypeSymbol().equals(type))) {
                        int flags = method.flags().flagsMask() & ~ClassFile.ACC_NATIVE;
                        builder.withMethodBody(name, method.methodTypeSymbol(), flags, code -> forward(code, helper, name, type));
                        return;
                    }
                }
            }
            builder.with(element);
        });
    }

    private static void forward(CodeBuilder code, ClassModel helper, String name, MethodTypeDesc type) {
        int slot = 0;
        for (ClassDesc parameter : type.parameterList()) {
            code.loadLocal(TypeKind.from(parameter), slot);
            slot += TypeKind.from(parameter).slotSize();
        }
        code.invokestatic(helper.thisClass().asSymbol(), name, type).return_(TypeKind.from(type.returnType()));
    }

    private byte[] withChecks(ClassModel target) {
        ClassTransform checked = (builder, element) -> {
            if (element instanceof MethodModel method && method.flags().has(AccessFlag.PUBLIC) && checkFor(method) instanceof Consumer<CodeBuilder> check) {
                builder.transformMethod(method, MethodTransform.transformingCode(startingWith(check)));
            } else {
                builder.with(element);
            }
        };
        return classFiles.transformClass(target, checked);
    }

    /** The call of {@code Guard} with which a method of {@code Unsafe} or {@code ReflectionFactory} starts, or null. */
    private static Consumer<CodeBuilder> checkFor(MethodModel method) {
        String name = method.methodName().stringValue();
        List<ClassDesc> parameters = method.methodTypeSymbol().parameterList();
        if (parameters.equals(List.of(CD_Class, CONSTRUCTOR))) {
            return code -> code.aload(1).aload(2).invokestatic(GUARD, "checkConstructor", MethodTypeDesc.of(CD_void, parameters));
        }
        if (parameters.equals(List.of(CD_Class)) && !name.startsWith("array")) {
            return code -> code.aload(1).invokestatic(GUARD, "checkClass", MethodTypeDesc.of(CD_void, parameters));
        }
        // setMemory and copyMemory take no objects but arrays of numbers.
        if (parameters.size() < 2 || !parameters.subList(0, 2).equals(List.of(CD_Object, CD_long)) || name.endsWith("Memory")) {
            return null;
        }
        boolean onlyReads = parameters.size() == 2;
        ClassDesc value = onlyReads ? method.methodTypeSymbol().returnType() : parameters.get(2);
        if (onlyReads && value.isPrimitive()) {
            return null;
        }
        return code -> code.aload(1)
                .lload(2)
                .loadConstant((int) value.descriptorString().charAt(0))
                .invokestatic(GUARD, "checkAccess", MethodTypeDesc.of(CD_void, CD_Object, CD_long, CD_char));
    }

    private static CodeTransform startingWith(Consumer<CodeBuilder> start) {
        return new CodeTransform() {
            @Override
            public void atStart(CodeBuilder code) {
                start.accept(code);
            }

            @Override
            public void accept(CodeBuilder code, CodeElement element) {
                code.with(element);
            }
        };
    }
}
