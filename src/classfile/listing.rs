//! Instructions as text, close to how `javap` prints them.

use std::sync::LazyLock;

use super::{Code, Constant, ConstantPool, CpIndex, Instruction, Op};

const NAMES: &str = "nop aconst_null iconst_m1 iconst_0 iconst_1 iconst_2 iconst_3 iconst_4 iconst_5 lconst_0 lconst_1
    fconst_0 fconst_1 fconst_2 dconst_0 dconst_1 bipush sipush ldc ldc_w ldc2_w iload lload fload dload aload
    iload_0 iload_1 iload_2 iload_3 lload_0 lload_1 lload_2 lload_3 fload_0 fload_1 fload_2 fload_3
    dload_0 dload_1 dload_2 dload_3 aload_0 aload_1 aload_2 aload_3
    iaload laload faload daload aaload baload caload saload istore lstore fstore dstore astore
    istore_0 istore_1 istore_2 istore_3 lstore_0 lstore_1 lstore_2 lstore_3 fstore_0 fstore_1 fstore_2 fstore_3
    dstore_0 dstore_1 dstore_2 dstore_3 astore_0 astore_1 astore_2 astore_3
    iastore lastore fastore dastore aastore bastore castore sastore pop pop2 dup dup_x1 dup_x2 dup2 dup2_x1 dup2_x2 swap
    iadd ladd fadd dadd isub lsub fsub dsub imul lmul fmul dmul idiv ldiv fdiv ddiv irem lrem frem drem
    ineg lneg fneg dneg ishl lshl ishr lshr iushr lushr iand land ior lor ixor lxor iinc
    i2l i2f i2d l2i l2f l2d f2i f2l f2d d2i d2l d2f i2b i2c i2s lcmp fcmpl fcmpg dcmpl dcmpg
    ifeq ifne iflt ifge ifgt ifle if_icmpeq if_icmpne if_icmplt if_icmpge if_icmpgt if_icmple if_acmpeq if_acmpne
    goto jsr ret tableswitch lookupswitch ireturn lreturn freturn dreturn areturn return
    getstatic putstatic getfield putfield invokevirtual invokespecial invokestatic invokeinterface invokedynamic
    new newarray anewarray arraylength athrow checkcast instanceof monitorenter monitorexit
    wide multianewarray ifnull ifnonnull goto_w jsr_w";

/// The name of each opcode, by number.
pub static MNEMONICS: LazyLock<Vec<&str>> = LazyLock::new(|| NAMES.split_whitespace().collect());

pub fn mnemonic(opcode: u8) -> &'static str {
    MNEMONICS.get(usize::from(opcode)).copied().unwrap_or("illegal")
}

impl Instruction {
    pub fn mnemonic(&self) -> &'static str {
        mnemonic(self.opcode)
    }

    /// The constant that it names, if any. `code` is its method's.
    pub fn constant(&self, code: &Code) -> Option<CpIndex> {
        match (self.opcode, code.bytes.get(self.bci as usize + 1..)?) {
            (18, &[index, ..]) => Some(index.into()),
            (19 | 20 | 178..=187 | 189 | 192 | 193 | 197, &[high, low, ..]) => Some(u16::from_be_bytes([high, low])),
            _ => None,
        }
    }

    /// The mnemonic and the operands: `getfield Point.x:I`.
    pub fn text(&self, pool: &ConstantPool) -> String {
        let operands = match self.op {
            _ if self.next == self.bci + 1 => return self.mnemonic().to_owned(),
            Op::ConstInt(value) => value.to_string(),
            Op::ConstLong(value) => value.to_string(),
            Op::ConstFloat(value) => format!("{value:?}"),
            Op::ConstDouble(value) => format!("{value:?}"),
            Op::Load(_, slot) | Op::Store(_, slot) | Op::Ret(slot) => slot.to_string(),
            Op::Increment(slot, amount) => format!("{slot}, {amount}"),
            Op::NewArray(element) => element.name().to_owned(),
            Op::NewMultiArray(class, lengths) => format!("{}, {lengths}", pool.class_name(class)),
            Op::GetStatic(index, _) | Op::PutStatic(index, _) | Op::GetField(index, _) | Op::PutField(index, _) => {
                constant_text(pool, index)
            }
            Op::Ldc(index, _) | Op::Invoke(_, index) => constant_text(pool, index),
            Op::New(class) | Op::NewObjectArray(class) | Op::CheckCast(class) | Op::InstanceOf(class) => {
                constant_text(pool, class)
            }
            Op::Switch(ref switch) => {
                let cases: Vec<_> = switch.cases.iter().map(|(key, target)| format!("{key}: {target}, ")).collect();
                format!("{{ {}default: {} }}", cases.concat(), switch.default)
            }
            ref branch => branch.targets().map(|target| target.to_string()).collect(),
        };
        format!("{} {operands}", self.mnemonic())
    }
}

/// A constant with its references followed.
pub fn constant_text(pool: &ConstantPool, index: CpIndex) -> String {
    match pool.get(index) {
        Constant::Unusable => String::new(),
        Constant::Utf8(_) => format!("{:?}", pool.utf8(index)),
        Constant::Int(value) => value.to_string(),
        Constant::Long(value) => value.to_string(),
        Constant::Float(value) => format!("{value:?}"),
        Constant::Double(value) => format!("{value:?}"),
        Constant::NameAndType { name, descriptor } => format!("{}:{}", pool.utf8(name), pool.utf8(descriptor)),
        Constant::String { text } => format!("{:?}", pool.utf8(text)),
        Constant::Class { name: text } | Constant::MethodType { descriptor: text } => pool.utf8(text).to_owned(),
        Constant::MethodHandle { kind, member } => format!("{kind:?} {}", constant_text(pool, member)),
        Constant::Dynamic { .. } | Constant::InvokeDynamic { .. } => {
            let site = pool.dynamic(index);
            format!("{}:{}", site.name, site.descriptor)
        }
        Constant::Field { .. } | Constant::Method { .. } | Constant::InterfaceMethod { .. } => {
            let member = pool.member(index);
            format!("{}.{}:{}", member.class, member.name, member.descriptor)
        }
    }
}
