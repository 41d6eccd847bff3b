//! Tiled's XML and JSON as one tree, with the XML's names, so that one reader serves both.

use std::fmt::Display;
use std::path::Path;
use std::str::FromStr;

use serde_json::Value;

use crate::files::{Files, Text};
use crate::{Error, Place, Result};

/// The largest map, tileset or template file.
const MAX_FILE_BYTES: u64 = 16 << 20;
/// The deepest nesting of elements, and so of groups.
const MAX_DEPTH: usize = 32;
/// The most elements and runs of text in an XML file.
const MAX_NODES: u32 = 1_000_000;
/// The most of each mark in a JSON file, whose every value takes memory: objects, lists and values.
const MAX_JSON: [(u8, &str, usize); 3] = [
    (b'{', "objects", 100_000),
    (b'[', "lists", 100_000),
    (b',', "values", 2_000_000),
];

/// An XML element, or the JSON object that stands for it.
#[derive(Default)]
pub(super) struct Element {
    pub tag: String,
    attributes: Vec<(String, String)>,
    pub children: Vec<Element>,
    pub text: String,
    /// Where it starts in an XML file.
    offset: Option<usize>,
}

impl Element {
    pub fn get(&self, key: &str) -> Option<&str> {
        let found = self.attributes.iter().find(|(name, _)| name == key);
        found.map(|(_, value)| value.as_str())
    }

    pub fn name(&self) -> &str {
        self.get("name").unwrap_or_default()
    }

    /// What Tiled calls the class, and once called the type.
    pub fn class(&self) -> &str {
        let mut given = ["class", "type"].into_iter().filter_map(|it| self.get(it));
        given.find(|it| !it.is_empty()).unwrap_or_default()
    }

    pub fn all<'a>(&'a self, tag: &'a str) -> impl Iterator<Item = &'a Element> + Clone {
        self.children.iter().filter(move |child| child.tag == tag)
    }

    pub fn child(&self, tag: &str) -> Option<&Element> {
        self.children.iter().find(|child| child.tag == tag)
    }

    /// Its custom properties.
    pub fn properties(&self) -> impl Iterator<Item = &Element> {
        self.all("properties").flat_map(|list| list.all("property"))
    }

    /// The custom property of this name, in any case.
    pub fn property(&self, name: &str) -> Option<&Element> {
        let mut all = self.properties();
        all.find(|it| it.name().trim().eq_ignore_ascii_case(name))
    }

    /// A property's value. One of several lines is the element's text.
    pub fn value(&self) -> &str {
        self.get("value").unwrap_or(&self.text)
    }

    /// Whether a custom property says yes or no.
    pub fn flag(&self, name: &str) -> Option<bool> {
        let value = self.property(name)?.value().trim().to_lowercase();
        Some(matches!(&*value, "true" | "1" | "yes"))
    }

    /// Whether its `visible` attribute leaves it shown.
    pub fn is_visible(&self) -> bool {
        !matches!(self.get("visible"), Some("0" | "false"))
    }

    /// Takes from a template whatever it does not set itself.
    pub fn inheriting(&self, template: &Self) -> Self {
        let both = self.children.iter().chain(&template.children);
        let attributes = self.attributes.iter().chain(&template.attributes);
        let own = |(name, value): &&(String, String)| !value.is_empty() || name == "value";
        Self {
            tag: self.tag.clone(),
            attributes: attributes.filter(own).cloned().collect(),
            children: both.map(|it| it.inheriting(&Self::default())).collect(),
            text: self.text.clone(),
            offset: self.offset,
        }
    }

    fn from_xml(node: roxmltree::Node) -> Self {
        let attribute = |it: roxmltree::Attribute| (it.name().to_owned(), it.value().to_owned());
        let (children, texts) = (node.children(), node.children().filter(|it| it.is_text()));
        Self {
            tag: node.tag_name().name().to_owned(),
            attributes: node.attributes().map(attribute).collect(),
            children: (children.filter(|it| it.is_element()).map(Self::from_xml)).collect(),
            text: texts.filter_map(|it| it.text()).collect(),
            offset: Some(node.range().start),
        }
    }

    fn with(tag: &str, attributes: Vec<(String, String)>, children: Vec<Self>) -> Self {
        Self {
            tag: tag.to_owned(),
            attributes,
            children,
            ..Self::default()
        }
    }

    /// From a list of properties, or from names and bare values, as a class's members are and as
    /// all properties were before Tiled 1.2.
    fn properties_from_json(all: &Value) -> Self {
        let listed = all.as_array().into_iter().flatten();
        let listed = listed.map(|it| Self::value_from_json("property", plain(&it["name"]), it));
        let keyed = all.as_object().into_iter().flatten().map(|(name, value)| {
            let typed = serde_json::json!({"value": value});
            Self::value_from_json("property", name.clone(), &typed)
        });
        Self::with("properties", Vec::new(), listed.chain(keyed).collect())
    }

    /// A property or an item of a list, from its `value` and its `type` if it has one.
    fn value_from_json(tag: &str, name: String, typed: &Value) -> Self {
        let value = &typed["value"];
        let item = |it: &Value| match it.get("value") {
            Some(_) => Self::value_from_json("item", String::new(), it),
            None => Self::value_from_json("item", String::new(), &serde_json::json!({"value": it})),
        };
        let (kind, children) = match value {
            Value::Object(_) => ("class", vec![Self::properties_from_json(value)]),
            Value::Array(items) => ("list", items.iter().map(item).collect()),
            Value::Bool(_) => ("bool", Vec::new()),
            Value::Number(_) => ("float", Vec::new()),
            _ => (typed["type"].as_str().unwrap_or("string"), Vec::new()),
        };
        let text = if children.is_empty() && !value.is_null() {
            plain(value)
        } else {
            String::new()
        };
        let attributes = [("name", name), ("type", kind.to_owned()), ("value", text)];
        Self::with(
            tag,
            attributes
                .map(|(key, value)| (key.to_owned(), value))
                .into(),
            children,
        )
    }

    fn from_json(tag: &str, value: &Value) -> Self {
        let mut element = Self::with(tag, Vec::new(), Vec::new());
        let pair = |key: &str, value: &Value| (key.to_owned(), plain(value));
        let copied = |keys: &[(&str, &str)]| -> Vec<(String, String)> {
            let copy = |(to, from): &(&str, &str)| Some(pair(to, value.get(from)?));
            keys.iter().filter_map(copy).collect()
        };
        let coding = [("encoding", "encoding"), ("compression", "compression")];
        for (key, item) in value.as_object().into_iter().flatten() {
            let list = |tag: &str| -> Vec<Self> {
                let items = item.as_array().into_iter().flatten();
                items.map(|it| Self::from_json(tag, it)).collect()
            };
            // Before Tiled 1.2, tiles and properties were objects keyed by id or name.
            let keyed = item.as_object().into_iter().flatten();
            let children = &mut element.children;
            match (key.as_str(), item) {
                ("layers", Value::Array(layers)) => children.extend(layers.iter().map(|layer| {
                    let kind = layer["type"].as_str().filter(|&it| it != "tilelayer");
                    Self::from_json(kind.unwrap_or("layer"), layer)
                })),
                ("tilesets", _) => children.extend(list("tileset")),
                ("objects", _) => children.extend(list("object")),
                ("tiles", Value::Array(_)) => children.extend(list("tile")),
                ("tiles" | "tileproperties", _) => children.extend(keyed.map(|(id, tile)| {
                    let mut tile = match key == "tiles" {
                        true => Self::from_json("tile", tile),
                        false => Self::from_json("tile", &serde_json::json!({"properties": tile})),
                    };
                    tile.attributes.push(("id".to_owned(), id.clone()));
                    tile
                })),
                ("properties", _) => children.push(Self::properties_from_json(item)),
                ("ellipse" | "capsule", Value::Bool(true)) => {
                    children.push(Self::with(key, Vec::new(), Vec::new()));
                }
                ("animation", _) => children.push(Self::with(key, Vec::new(), list("frame"))),
                ("chunks", _) => children.push(Self::with("data", copied(&coding), list("chunk"))),
                ("data", _) if tag == "chunk" => element.text = plain(item),
                ("data", _) => children.push(Self {
                    text: plain(item),
                    ..Self::with(key, copied(&coding), Vec::new())
                }),
                ("image", _) => {
                    let keys = [("source", "image"), ("trans", "transparentcolor")];
                    children.push(Self::with(key, copied(&keys), Vec::new()));
                }
                ("polygon" | "polyline", Value::Array(points)) => {
                    let points = points.iter().map(|it| format!("{},{} ", it["x"], it["y"]));
                    let points = vec![("points".to_owned(), points.collect())];
                    children.push(Self::with(key, points, Vec::new()));
                }
                (_, Value::Object(_)) => children.push(Self::from_json(key, item)),
                (_, Value::Array(_) | Value::Null) => {}
                _ => element.attributes.push(pair(key, item)),
            }
        }
        element
    }
}

/// A JSON value as XML would hold it.
fn plain(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        // Scripts that write maps turn 32 into 32.0.
        Value::Number(number) => number.as_f64().unwrap_or_default().to_string(),
        Value::Array(items) => items.iter().map(plain).collect::<Vec<_>>().join(","),
        _ => value.to_string(),
    }
}

/// A parsed file.
pub(super) struct Document {
    pub text: Text,
    pub root: Element,
}

impl Document {
    /// Reads XML or JSON, whatever the file is called. Its root must be a `tag`.
    pub fn read(files: &mut Files, path: &Path, tag: &str) -> Result<Self> {
        Files::refuse_over(path, MAX_FILE_BYTES)?;
        let text = files.text(path)?;
        let content = text.content.trim_start();
        let skipped = text.content.len() - content.len();
        let fault = |cause: &dyn Display, line: usize, column: usize| {
            let line = line + text.content[..skipped].matches('\n').count();
            Error::new(path, cause).at(Place::Text { line, column })
        };
        let root = if content.starts_with('{') {
            for (mark, what, most) in MAX_JSON {
                if content.bytes().filter(|&byte| byte == mark).count() > most {
                    return Err(Error::new(
                        path,
                        format!("a file may have at most {most} JSON {what}"),
                    ));
                }
            }
            let value: Value = serde_json::from_str(content)
                .map_err(|error| fault(&error, error.line(), error.column()))?;
            Element::from_json(value["type"].as_str().unwrap_or(tag), &value)
        } else if !content.starts_with('<') {
            return Err(fault(&"this is neither XML nor JSON from Tiled", 1, 1));
        } else {
            if let Some(at) = too_deep(&text.content) {
                let cause = format!("elements may nest at most {MAX_DEPTH} deep");
                return Err(text.error(at..at + 1, cause));
            }
            let options = roxmltree::ParsingOptions {
                // Old maps name a DTD. None defines entities, which could grow without bound.
                allow_dtd: !content.contains("<!ENTITY"),
                nodes_limit: MAX_NODES,
                ..Default::default()
            };
            let xml =
                roxmltree::Document::parse_with_options(content, options).map_err(|error| {
                    let cause = match error {
                        roxmltree::Error::NodesLimitReached => {
                            format!("a file may have at most {MAX_NODES} XML nodes")
                        }
                        _ => format!("this is not valid XML: {error}"),
                    };
                    fault(&cause, error.pos().row as usize, error.pos().col as usize)
                })?;
            Element::from_xml(xml.root_element())
        };
        if root.tag != tag {
            let cause = format!("this is not a Tiled {tag}, but a `{}`", root.tag);
            return Err(Error::new(path, cause));
        }
        let mut document = Self { text, root };
        shift(&mut document.root, skipped);
        Ok(document)
    }

    /// An error about an element: at its line in XML, by its name in JSON.
    pub fn error(&self, element: &Element, cause: impl Display) -> Error {
        let place = match element.name() {
            "" => element.tag.clone(),
            name => format!("{} {name:?}", element.tag),
        };
        match element.offset {
            Some(at) => self.text.error(at..at + 1 + element.tag.len(), cause),
            None => Error::new(&self.text.path, cause).at(Place::Named(place)),
        }
    }

    /// An attribute that may be missing, as a number.
    pub fn optional<T: FromStr>(&self, element: &Element, key: &str) -> Result<Option<T>> {
        let parse = |value: &str| {
            let sane = value.trim().parse().is_ok_and(|it: f64| it.abs() < 1e10);
            let number = value.trim().parse().ok().filter(|_| sane);
            number.ok_or_else(|| self.error(element, format!("`{key}` cannot be {value:?}")))
        };
        element.get(key).map(parse).transpose()
    }

    /// An attribute as a number, or 0.
    pub fn or_zero<T: FromStr + Default>(&self, element: &Element, key: &str) -> Result<T> {
        Ok(self.optional(element, key)?.unwrap_or_default())
    }

    /// A size, which must be there and above 0.
    pub fn size(&self, element: &Element, key: &str) -> Result<u32> {
        let size = self.optional(element, key)?.filter(|&size| size > 0);
        size.ok_or_else(|| self.error(element, format!("it needs a `{key}` above 0")))
    }

    /// A custom property as a number.
    pub fn number_property(&self, element: &Element, name: &str) -> Result<Option<f64>> {
        let property = element.property(name);
        property.map_or(Ok(None), |it| self.optional(it, "value"))
    }
}

fn shift(element: &mut Element, bytes: usize) {
    element.offset = element.offset.map(|at| at + bytes);
    for child in &mut element.children {
        shift(child, bytes);
    }
}

/// Where XML first nests too deep. The parser recurses, so this is asked before it runs.
fn too_deep(xml: &str) -> Option<usize> {
    let (mut depth, mut at) = (0usize, 0);
    while let Some(next) = xml[at..].find('<') {
        at += next;
        let rest = &xml[at..];
        let skips = [
            ("<!--", "-->"),
            ("<![CDATA[", "]]>"),
            ("<?", "?>"),
            ("<!", ">"),
        ];
        if let Some((_, end)) = skips.iter().find(|(start, _)| rest.starts_with(start)) {
            at += rest.find(end)?;
            continue;
        }
        let mut quote = None;
        let end = rest.find(|c| {
            match quote {
                None if c == '"' || c == '\'' => quote = Some(c),
                Some(open) if open == c => quote = None,
                _ => {}
            }
            quote.is_none() && c == '>'
        })?;
        if rest.starts_with("</") {
            depth = depth.saturating_sub(1);
        } else if !rest[..end].ends_with('/') {
            depth += 1;
        }
        if depth > MAX_DEPTH {
            return Some(at);
        }
        at += end;
    }
    None
}
