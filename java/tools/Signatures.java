import java.lang.classfile.ClassFile;
import java.lang.classfile.ClassModel;
import java.lang.classfile.CodeModel;
import java.lang.classfile.FieldModel;
import java.lang.classfile.MethodModel;
import java.lang.classfile.MethodTransform;
import java.lang.classfile.attribute.SourceFileAttribute;

/** Cuts a class down to what javac needs in order to compile a program against it. */
final class Signatures {
    private static final ClassFile CLASS_FILES = ClassFile.of(ClassFile.ConstantPoolSharingOption.NEW_POOL);
    private static final int VISIBLE = ClassFile.ACC_PUBLIC | ClassFile.ACC_PROTECTED;

    private Signatures() {}

    static byte[] of(byte[] classFile) {
        ClassModel model = CLASS_FILES.parse(classFile);
        return CLASS_FILES.transformClass(model, (builder, element) -> {
            switch (element) {
                case MethodModel method when (method.flags().flagsMask() & VISIBLE) != 0 ->
                    builder.transformMethod(method, MethodTransform.dropping(part -> part instanceof CodeModel));
                case FieldModel field when (field.flags().flagsMask() & VISIBLE) != 0 -> builder.with(field);
                case MethodModel _, FieldModel _, SourceFileAttribute _ -> {}
                default -> builder.with(element);
            }
        });
    }
}
