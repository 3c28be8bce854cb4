//! A bindable variable, for which the compiler would make accessors, gets them from us.
//!
//! Its metadata and attributes then stand before the getter, and the compiler adds the events.

use covlens_model::FunctionForm;

use super::syntax::{Statement, Variables, text_at};
use super::walker::{Walker, hit};

/// These mean the same on a getter.
const HARMLESS_METADATA: [&str; 5] = [
    "Bindable",
    "Inspectable",
    "ArrayElementType",
    "Transient",
    "Deprecated",
];

impl Walker<'_> {
    pub fn property(&mut self, statement: &Statement, variables: &Variables) {
        let prefix = &variables.prefix;
        let has = |attribute: &str| prefix.attributes.iter().any(|it| it == attribute);
        let is_by_class = self.place.is_in_bindable_class
            && has("public")
            && !has("static")
            && !prefix.metadata.iter().any(|it| it.name == "Bindable");
        if variables.is_constant || !(is_by_class || prefix.asks_for_accessors()) {
            return;
        }
        let variable = &variables.declared[0];
        let (name, annotation) = (&variable.name, &variable.annotation);
        // Royale names it so too, which shows in JSON.
        let field = format!("{name}_");
        if let Some(obstacle) = self.obstacle_to(statement, variables, &field) {
            let reason = format!("the reads and writes of `{name}`, since {obstacle}");
            return self
                .outline
                .skip(self.lines.line(statement.head.start), reason);
        }

        let used = self.outline.new_probe();
        self.add_statement(statement, used);
        let [get, set] = ["get", "set"].map(|access| {
            let (probe, name) = (self.outline.new_probe(), format!("{name}/{access}"));
            let place = (&statement.bytes, statement.head.start);
            let outer = self.enter_function(&name, FunctionForm::Expression, place, probe);
            self.outline.leave(outer);
            format!("{};{};", hit(used), hit(probe))
        });
        // A subclass may have a private one of the same name.
        let access = if has("private") {
            "private"
        } else {
            "internal"
        };
        let attributes = prefix.attributes.join(" ");
        let keyword = variables.keyword_offset..variables.keyword_offset + "var".len() as u32;
        let accessors = format!(
            "function get {name}(){annotation}{{{get}return {field};}} \
             {attributes} function set {name}(__value{annotation}):void{{{set}{field}=__value;}} \
             {access} var"
        );
        self.edits.replace(keyword, accessors);
        self.edits.replace(variable.name_bytes.clone(), field);
    }

    fn obstacle_to(
        &self,
        statement: &Statement,
        variables: &Variables,
        field: &str,
    ) -> Option<String> {
        let (prefix, variable) = (&variables.prefix, &variables.declared[0]);
        let mut tags = prefix.metadata.iter().map(|it| it.name.as_str());
        if let Some(tag) = tags.find(|it| !HARMLESS_METADATA.contains(it)) {
            return Some(format!("[{tag}] may need a variable"));
        }
        let written = text_at(self.source, &statement.bytes);
        let obstacle = if statement.is_conditional {
            "it is not always compiled"
        } else if variables.declared.len() > 1 {
            "others are declared with it"
        } else if prefix.attributes.iter().any(|it| it == "static") {
            "it is static"
        } else if self.place.is_in_bindable_class
            && !prefix.attributes.iter().any(|it| it == "public")
        {
            "its class's tag would hide that of its accessors"
        } else if self.names_like_fields.contains(field.as_bytes()) {
            "the name for its value is taken"
        } else if variable.annotation.contains('<') && !written.contains(&b'<') {
            "its type is written with entities"
        } else {
            return None;
        };
        Some(obstacle.to_owned())
    }
}
