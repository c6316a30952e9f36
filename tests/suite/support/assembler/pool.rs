//! The constant pool of a class that is being assembled.

/// Numbers as a class file has them.
pub fn put(numbers: impl IntoIterator<Item = u16>) -> Vec<u8> {
    numbers.into_iter().flat_map(u16::to_be_bytes).collect()
}

/// The entries from index 1. The one after a long or double is empty.
#[derive(Default)]
pub struct Pool(Vec<Vec<u8>>);

impl Pool {
    fn add(&mut self, tag: u8, body: &[u8]) -> u16 {
        let entry = [&[tag], body].concat();
        let index = self.0.iter().position(|known| *known == entry).unwrap_or_else(|| {
            let index = self.0.len();
            self.0.push(entry);
            self.0.extend(matches!(tag, 5 | 6).then(Vec::new));
            index
        });
        index as u16 + 1
    }

    pub fn utf8(&mut self, text: &str) -> u16 {
        self.add(1, &[&put([text.len() as u16]), text.as_bytes()].concat())
    }

    fn named(&mut self, tag: u8, text: &str) -> u16 {
        let text = self.utf8(text);
        self.add(tag, &put([text]))
    }

    pub fn class(&mut self, name: &str) -> u16 {
        self.named(7, name)
    }

    fn paired(&mut self, tag: u8, first: u16, name_and_type: &str) -> u16 {
        let (name, descriptor) = name_and_type.split_once(':').expect("a member is name:descriptor");
        let parts = put([self.utf8(name), self.utf8(descriptor)]);
        let second = self.add(12, &parts);
        self.add(tag, &put([first, second]))
    }

    /// `p/C.name:descriptor`.
    pub fn member(&mut self, text: &str, is_interface: bool) -> u16 {
        let (class, rest) = text.split_once('.').expect("a member starts with its class");
        let class = self.class(class);
        self.paired(if rest.contains('(') { 10 + u8::from(is_interface) } else { 9 }, class, rest)
    }

    /// `0:name:descriptor`, which is a call site if the descriptor is a method's.
    pub fn dynamic(&mut self, text: &str) -> u16 {
        let (bootstrap, rest) = text.split_once(':').unwrap();
        self.paired(if rest.contains('(') { 18 } else { 17 }, bootstrap.parse().unwrap(), rest)
    }

    /// Anything that `ldc` can push.
    pub fn constant(&mut self, text: &str) -> u16 {
        if text.starts_with('"') {
            return self.named(8, text.trim_matches('"'));
        }
        match (text.split_once(':'), text.split_at(text.len() - 1)) {
            (Some(("class", name)), _) => self.class(name),
            (Some(("type", descriptor)), _) => self.named(16, descriptor),
            (Some(("dynamic", rest)), _) => self.dynamic(rest),
            (Some(("handle", rest)), _) => {
                let kind = rest[..1].parse().unwrap();
                let member = self.member(&rest[2..], kind == 9);
                self.add(15, &[vec![kind], put([member])].concat())
            }
            (_, (number, "f")) => self.add(4, &number.parse::<f32>().unwrap().to_be_bytes()),
            (_, (number, "L")) => self.add(5, &number.parse::<i64>().unwrap().to_be_bytes()),
            (_, (number, "d")) => self.add(6, &number.parse::<f64>().unwrap().to_be_bytes()),
            _ => self.add(3, &text.parse::<i32>().unwrap_or_else(|_| panic!("no constant {text}")).to_be_bytes()),
        }
    }

    pub fn attribute(&mut self, name: &str, body: Vec<u8>) -> Vec<u8> {
        [put([self.utf8(name)]), (body.len() as u32).to_be_bytes().into(), body].concat()
    }

    pub fn bytes(&self) -> Vec<u8> {
        [put([self.0.len() as u16 + 1]), self.0.concat()].concat()
    }
}
