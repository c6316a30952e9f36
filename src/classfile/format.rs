//! The format checks of JVMS 4.8, for class files from outside the JDK: names, descriptors, flags and the attributes
//! that the VM reads. After them, whatever a class file says about itself can be taken at its word.

use rustc_hash::FxHashSet;

use super::attribute_rules::Owner;
use super::descriptor::{
    is_class_name, is_field_descriptor, is_method_descriptor, is_method_name, is_unqualified_name,
};
use super::error::{IS_A_MODULE, require};
use super::{
    AccessFlags as Flags, ClassFile, Code, Constant, CpIndex, FieldInfo, FieldType, HandleKind, Kind, MethodInfo,
    ParseError, Signature, descriptor,
};

type Checked = Result<(), ParseError>;

const MAX_ARGUMENT_SLOTS: u16 = 255;

fn has_one_visibility(flags: Flags) -> bool {
    (flags & (Flags::PUBLIC | Flags::PRIVATE | Flags::PROTECTED)).bits().count_ones() <= 1
}

fn check_field_name_and_type(name: &str, descriptor: &str) -> Checked {
    require!(is_unqualified_name(name), "Illegal field name \"{name}\"");
    require!(is_field_descriptor(descriptor), "Field \"{name}\" has illegal signature \"{descriptor}\"");
    Ok(())
}

fn check_method_name_and_type(name: &str, text: &str) -> Checked {
    require!(is_method_name(name), "Illegal method name \"{name}\"");
    let is_legal = is_method_descriptor(text) && (!name.starts_with('<') || descriptor::result(text) == "V");
    require!(is_legal, "Method \"{name}\" has illegal signature \"{text}\"");
    require!(Signature::of(text).parameter_slots() <= MAX_ARGUMENT_SLOTS, "Too many arguments in method signature");
    Ok(())
}

/// What a table of local variables gives as their types.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Variables {
    Descriptors,
    /// Generic signatures, which only reflection reads.
    Signatures,
}

impl ClassFile {
    pub(super) fn check_format(&self) -> Checked {
        for (index, constant) in self.pool.iter() {
            self.check_constant(index, constant)?;
        }
        self.check_header()?;
        let mut members = FxHashSet::default();
        for field @ FieldInfo { name, descriptor, .. } in &self.fields {
            self.check_field(field)?;
            require!(
                members.insert((name, descriptor)),
                "Duplicate field name \"{name}\" with signature \"{descriptor}\""
            );
        }
        for method @ MethodInfo { name, descriptor, .. } in &self.methods {
            self.check_method(method)?;
            require!(
                members.insert((name, descriptor)),
                "Duplicate method name \"{name}\" with signature \"{descriptor}\""
            );
        }
        self.check_bootstrap_methods()?;
        self.check_class_attributes()
    }

    fn check_constant(&self, index: CpIndex, constant: Constant) -> Checked {
        let pool = &self.pool;
        let (member, dynamic) = (pool.member(index), pool.dynamic(index));
        if matches!(constant, Constant::Dynamic { .. } | Constant::InvokeDynamic { .. }) {
            require!(
                usize::from(dynamic.bootstrap) < self.bootstrap_methods.len(),
                "Missing BootstrapMethods attribute"
            );
        }
        match constant {
            Constant::Class { name } => {
                require!(is_class_name(pool.utf8(name)), "Illegal class name \"{}\"", pool.utf8(name));
            }
            Constant::NameAndType { name, descriptor } => match (pool.utf8(name), pool.utf8(descriptor)) {
                (name, text) if text.starts_with('(') => check_method_name_and_type(name, text)?,
                (name, text) => check_field_name_and_type(name, text)?,
            },
            Constant::Field { .. } => check_field_name_and_type(member.name, member.descriptor)?,
            Constant::Dynamic { .. } => check_field_name_and_type(dynamic.name, dynamic.descriptor)?,
            Constant::Method { .. } | Constant::InterfaceMethod { .. } => {
                require!(member.name != "<clinit>", "Bad method name at constant pool index {index}");
                check_method_name_and_type(member.name, member.descriptor)?;
            }
            Constant::InvokeDynamic { .. } => check_method_name_and_type(dynamic.name, dynamic.descriptor)?,
            Constant::MethodType { .. } => check_method_name_and_type("type", pool.descriptor(index))?,
            Constant::MethodHandle { kind, member } if !kind.is_field() => {
                let is_constructor = pool.member(member).name == "<init>";
                require!(
                    is_constructor == (kind == HandleKind::NewInvokeSpecial),
                    "Bad method name at constant pool index {member}"
                );
            }
            _ => {}
        }
        Ok(())
    }

    fn check_header(&self) -> Checked {
        self.check_class_flags(self.flags)?;
        let mut names = [&self.name].into_iter().chain(&self.superclass).chain(&self.interfaces);
        require!(names.all(|name| !name.starts_with('[')), "Bad class name, superclass name or interface name");
        let extends_object = self.superclass.as_deref() == Some("java/lang/Object");
        require!(extends_object || !self.flags.is_interface(), "Interfaces must have java.lang.Object as superclass");
        let mut seen = FxHashSet::default();
        for interface in &self.interfaces {
            require!(seen.insert(interface), "Duplicate interface name \"{interface}\"");
        }
        Ok(())
    }

    fn check_class_flags(&self, flags: Flags) -> Checked {
        require!(!flags.contains(Flags::MODULE) || self.version.major < 53, "{IS_A_MODULE}");
        let is_java_5 = self.version.major >= 49;
        let is_legal = if flags.is_interface() {
            (flags.is_abstract() || self.version.major < 50)
                && !flags.is_final()
                && !(is_java_5 && flags.intersects(Flags::SUPER | Flags::ENUM))
        } else {
            !(flags.contains(Flags::ABSTRACT | Flags::FINAL) || is_java_5 && flags.contains(Flags::ANNOTATION))
        };
        require!(is_legal, "Illegal class modifiers 0x{:X}", flags.bits());
        Ok(())
    }

    fn check_field(&self, field: &FieldInfo) -> Checked {
        check_field_name_and_type(&field.name, &field.descriptor)?;
        let flags = field.flags;
        let is_legal = has_one_visibility(flags)
            && !flags.contains(Flags::FINAL | Flags::VOLATILE)
            && (!self.flags.is_interface() || flags - Flags::SYNTHETIC == Flags::PUBLIC | Flags::STATIC | Flags::FINAL);
        require!(is_legal, "Illegal field modifiers 0x{:X}", flags.bits());
        if let Some(index) = field.constant_value {
            let fits = match (self.pool.get(index), FieldType::kind(field.field_type)) {
                (Constant::Int(_), Kind::Int) | (Constant::Long(_), Kind::Long) => true,
                (Constant::Float(_), Kind::Float) | (Constant::Double(_), Kind::Double) => true,
                (Constant::String { .. }, _) => &*field.descriptor == "Ljava/lang/String;",
                _ => false,
            };
            require!(fits, "Inconsistent constant value type");
        }
        let owner = if flags.is_static() { Owner::FIELD | Owner::STATIC_FIELD } else { Owner::FIELD };
        self.check_attributes(&field.attributes, owner)
    }

    fn check_method(&self, method: &MethodInfo) -> Checked {
        let MethodInfo { name, descriptor, flags, .. } = method;
        check_method_name_and_type(name, descriptor)?;
        require!(method.argument_slots() <= MAX_ARGUMENT_SLOTS, "Too many arguments in method signature");
        if &**name == "<clinit>" {
            let is_legal = &**descriptor == "()V" || self.version.major < 51;
            require!(is_legal, "Method \"{name}\" has illegal signature \"{descriptor}\"");
        } else {
            require!(self.has_legal_flags(method), "Method {name} has illegal modifiers 0x{:X}", flags.bits());
        }
        let thrown = method.declared_exceptions(&self.pool);
        require!(thrown.iter().all(|&class| self.pool.is_class(class)), "Exception name has bad type");
        if let Some(code) = &method.code {
            require!(method.argument_slots() <= code.max_locals, "Arguments can't fit into locals");
            self.check_code(code)?;
        }
        self.check_attributes(&method.attributes, Owner::METHOD)
    }

    fn has_legal_flags(&self, method: &MethodInfo) -> bool {
        let (flags, major) = (method.flags, self.version.major);
        let mut forbidden = Flags::empty();
        if flags.is_abstract() {
            forbidden |= Flags::FINAL | Flags::NATIVE | Flags::PRIVATE | Flags::STATIC;
            forbidden.set(Flags::SYNCHRONIZED, major >= 49);
            forbidden.set(Flags::STRICT, (49..61).contains(&major));
        }
        if method.is_constructor() {
            forbidden |= Flags::STATIC | Flags::FINAL | Flags::SYNCHRONIZED | Flags::NATIVE | Flags::ABSTRACT;
            forbidden.set(Flags::BRIDGE, major >= 49);
        }
        let suits_interface = match major {
            _ if method.is_constructor() => false,
            ..52 => flags.contains(Flags::PUBLIC | Flags::ABSTRACT),
            _ => {
                flags.intersects(Flags::PUBLIC | Flags::PRIVATE)
                    && !flags.intersects(Flags::FINAL | Flags::NATIVE | Flags::SYNCHRONIZED)
            }
        };
        has_one_visibility(flags) && !flags.intersects(forbidden) && (suits_interface || !self.flags.is_interface())
    }

    fn check_code(&self, code: &Code) -> Checked {
        let (pool, length) = (&self.pool, code.bytes.len() as u32);
        let mut caught = code.handlers.iter().filter_map(|handler| handler.class);
        require!(caught.all(|class| pool.is_class(class)), "Catch type in exception table has bad constant type");
        require!(code.lines(pool).all(|(start, _)| start < length), "Invalid pc in LineNumberTable");
        self.check_attributes(&code.attributes, Owner::CODE)?;
        let variables = self.check_variables(code, Variables::Descriptors)?;
        if self.version.major >= 49 {
            let generic = self.check_variables(code, Variables::Signatures)?;
            require!(variables.is_empty() || generic.is_subset(&variables), "LVTT entry does not match any LVT entry");
        }
        Ok(())
    }

    /// Checks one of the two tables of local variables, and returns what tells its rows apart.
    fn check_variables(&self, code: &Code, variables: Variables) -> Result<FxHashSet<[u16; 4]>, ParseError> {
        let (pool, mut seen) = (&self.pool, FxHashSet::default());
        let has_descriptors = variables == Variables::Descriptors;
        let table = if has_descriptors { "LocalVariableTable" } else { "LocalVariableTypeTable" };
        let may_repeat = self.version.major < 49 || code.attributes.find(pool, "LocalVariableTable").is_none();
        for [start, length, name, text, slot] in code.rows(pool, table) {
            let (first, size) = (usize::from(start), code.bytes.len());
            require!(first < size && first + usize::from(length) <= size, "Invalid pc in {table}");
            require!(is_unqualified_name(pool.utf8(name)), "Illegal field name \"{}\"", pool.utf8(name));
            require!(pool.is_utf8(text), "Signature index {text} in {table} has bad constant type");
            if has_descriptors {
                check_field_name_and_type(pool.utf8(name), pool.utf8(text))?;
            }
            let last = u32::from(slot) + u32::from(has_descriptors && matches!(pool.utf8(text), "J" | "D"));
            require!(last < code.max_locals.into(), "Invalid index {slot} in {table}");
            let is_new = seen.insert([start, length, name, slot]);
            require!(is_new || may_repeat, "Duplicated {table} attribute entry '{}'", pool.utf8(name));
        }
        Ok(seen)
    }

    fn check_bootstrap_methods(&self) -> Checked {
        use Constant::*;
        for method in &self.bootstrap_methods {
            let handle = method.handle;
            require!(
                matches!(self.pool.get(handle), MethodHandle { .. }),
                "bootstrap_method_index {handle} has bad constant type"
            );
            for &argument in &method.arguments {
                let is_loadable = matches!(
                    self.pool.get(argument),
                    Int(_)
                        | Float(_)
                        | Long(_)
                        | Double(_)
                        | Class { .. }
                        | String { .. }
                        | MethodHandle { .. }
                        | MethodType { .. }
                        | Dynamic { .. }
                );
                require!(is_loadable, "argument_index {argument} has bad constant type");
            }
        }
        Ok(())
    }

    fn check_class_attributes(&self) -> Checked {
        let pool = &self.pool;
        self.check_attributes(&self.attributes, Owner::CLASS)?;
        self.check_ends_of_lists()?;
        let (members, permitted) = (self.nest_members(), self.permitted_subclasses());
        let is_host = self.attributes.find(pool, "NestMembers").is_some();
        require!(!is_host || self.nest_host().is_none(), "Conflicting NestMembers and NestHost attributes");
        require!(permitted.is_none() || !self.flags.is_final(), "PermittedSubclasses attribute in final class");
        let mut classes: Vec<_> =
            members.into_iter().chain(self.nest_host()).chain(permitted.into_iter().flatten()).collect();
        let mut nested = FxHashSet::default();
        for entry in self.inner_classes() {
            let is_new = nested.insert((entry.inner, entry.outer, entry.simple_name, entry.flags.bits()));
            require!(is_new || self.version.major < 49, "Duplicate entry in InnerClasses attribute");
            require!(Some(entry.inner) != entry.outer, "Class is both outer and inner class");
            require!(entry.simple_name.is_none_or(|name| pool.is_utf8(name)), "inner_name_index has bad constant type");
            self.check_class_flags(entry.flags)?;
            classes.extend([entry.inner].into_iter().chain(entry.outer));
        }
        if let Some(enclosing) = self.enclosing_method() {
            let is_method = |index| matches!(pool.get(index), Constant::NameAndType { .. });
            require!(
                enclosing.name_and_type.is_none_or(is_method),
                "Invalid method index in EnclosingMethod attribute"
            );
            classes.push(enclosing.class);
        }
        for class in classes {
            require!(pool.is_class(class), "Class index {class} of an attribute has bad constant type");
        }
        for component in self.record_components().into_iter().flatten() {
            check_field_name_and_type(pool.utf8(component.name), pool.utf8(component.descriptor))?;
            self.check_attributes(&component.attributes, Owner::COMPONENT)?;
        }
        Ok(())
    }
}
