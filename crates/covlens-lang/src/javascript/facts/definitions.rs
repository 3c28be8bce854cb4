//! Functions, classes, objects, and what types say.

use covlens_model::facts::{Action, ELEMENT, GETTER, NOTHING, Node, ObjectKind, SETTER};
use oxc_ast::ast::{
    ArrowFunctionBody, ArrowFunctionExpression, Class, ClassElement, Expression, FormalParameters,
    Function, MethodDefinitionKind, ObjectExpression, ObjectPropertyKind, PropertyKey,
    PropertyKind, TSInterfaceDeclaration, TSSignature, TSType, TSTypeAnnotation, TSTypeName,
};
use oxc_ast_visit::Visit;
use oxc_span::{GetSpan, Span};

use super::{BOUND_THIS, Reader, This};
use crate::facts::{ANONYMOUS, FunctionHead, ScopeKind};

impl Reader<'_> {
    pub(super) fn named_value(&mut self, value: &Expression, name: &str) -> Node {
        self.given_name = Some((value.get_inner_expression().span().start, name.to_owned()));
        self.value(value)
    }

    fn name_given_to(&mut self, span: Span) -> Option<String> {
        self.given_name
            .take_if(|it| it.0 == span.start)
            .map(|it| it.1)
    }

    /// Opens its scope too.
    fn begin_function(&mut self, span: Span, own_name: Option<&str>, head_end: u32) -> Node {
        let given = self.name_given_to(span);
        let [first, last] = self.lines_of(span);
        self.scopes.open(ScopeKind::Function);
        self.facts.begin_function(&FunctionHead {
            name: given
                .as_deref()
                .filter(|it| it.contains('.'))
                .or(own_name)
                .or(given.as_deref()),
            signature: self.text[span.start as usize..head_end as usize]
                .trim_end()
                .trim_end_matches("=>"),
            lines: [first, first, last],
        })
    }

    fn end_function(&mut self, result_type: Option<&TSTypeAnnotation>) {
        let declared = self.declared(result_type);
        self.facts.give_result(declared);
        self.scopes.close(&mut self.facts);
        self.facts.end_function();
    }

    /// `this` is what it is a method of, as far as that is known.
    pub(super) fn function(&mut self, it: &Function, this: This) -> Node {
        let Some(body) = &it.body else {
            return NOTHING;
        };
        let own_name = it.id.as_ref().map(|id| id.name.as_str());
        let value = self.begin_function(it.span, own_name, body.span.start);
        if let Some(name) = own_name.filter(|_| it.is_expression()) {
            self.bind(self.scopes.level(), name, value);
        }
        let outer = std::mem::replace(&mut self.this, this);
        // A class knows its instances. Any other function gets them from its calls.
        if this.value == this.home {
            self.this.value = self.facts.node();
            let bound = self.facts.load(value, BOUND_THIS);
            self.facts.copy(bound, self.this.value);
            self.facts.copy(this.value, self.this.value);
            self.facts.function().receiver = self.this.value;
        }
        self.parameters(&it.params);
        self.visit_statements(&body.statements);
        self.this = outer;
        self.end_function(it.return_type.as_deref());
        value
    }

    pub(super) fn arrow(&mut self, it: &ArrowFunctionExpression) -> Node {
        let value = self.begin_function(it.span, None, it.body.span().start);
        self.parameters(&it.params);
        match &it.body {
            ArrowFunctionBody::FunctionBody(body) => self.visit_statements(&body.statements),
            other => {
                let body = self.value_if_any(other.as_expression());
                self.facts.give_result(body);
            }
        }
        self.end_function(it.return_type.as_deref());
        value
    }

    fn parameters(&mut self, parameters: &FormalParameters) {
        let level = self.scopes.level();
        for parameter in &parameters.items {
            let id = parameter
                .pattern
                .get_binding_identifier()
                .map(|it| it.name.as_str());
            let node = match id {
                Some(name) => self.scopes.declare(&mut self.facts, level, name),
                None => self.facts.node(),
            };
            match self.declared(parameter.type_annotation.as_deref()) {
                NOTHING => self.facts.put(Action::Unknown, node),
                declared => self.facts.step(Action::Narrow(NOTHING), declared, node),
            }
            let default = self.value_if_any(parameter.initializer.as_deref());
            self.facts.copy(default, node);
            self.facts.parameter("", node);
            match id {
                None => self.destructure(level, &parameter.pattern, node),
                Some(name) if parameter.has_modifier() => {
                    self.facts.store(self.this.home, name, node)
                }
                Some(_) => {}
            }
        }
        if let Some(rest) = &parameters.rest {
            let all = self.facts.rest_parameter();
            self.destructure(level, &rest.rest.argument, all);
        }
    }

    pub(super) fn class(&mut self, it: &Class) -> Node {
        let given = self.name_given_to(it.span);
        let class = self.facts.object(ObjectKind::Class);
        let parent = self.value_if_any(it.heritage.as_ref().map(|it| &it.expression));
        self.facts.step(Action::Inherit, parent, class);
        for interface in &it.implements {
            let interface = self.type_named(&interface.expression);
            self.facts.step(Action::Inherit, interface, class);
        }
        let name = it
            .id
            .as_ref()
            .map(|id| id.name.as_str())
            .or(given.as_deref());
        let qualifier = self.facts.qualify(name.unwrap_or(ANONYMOUS));
        let selves = self.facts.derive(Action::InstantiateAny, class);
        let outer = self.this;
        self.in_block(|reader| {
            if let Some(id) = &it.id {
                reader.bind(reader.scopes.level(), &id.name, class);
            }
            for member in &it.body.body {
                let value = if member.r#static() { class } else { selves };
                reader.this = This {
                    value,
                    home: class,
                    parent,
                };
                reader.class_member(class, member);
            }
        });
        self.this = outer;
        self.facts.unqualify(qualifier);
        class
    }

    fn class_member(&mut self, class: Node, member: &ClassElement) {
        match member {
            ClassElement::MethodDefinition(it) => {
                let accessor = match it.kind {
                    MethodDefinitionKind::Get => GETTER,
                    MethodDefinitionKind::Set => SETTER,
                    _ => "",
                };
                self.method(class, (accessor, &it.key), &it.value, self.this);
            }
            ClassElement::PropertyDefinition(it) => {
                let name = self.key_name(&it.key);
                let value = it
                    .value
                    .as_ref()
                    .map_or(NOTHING, |value| self.named_value(value, &name));
                let values = [value, self.declared(it.type_annotation.as_deref())];
                values
                    .into_iter()
                    .for_each(|value| self.facts.define(class, &name, value));
            }
            ClassElement::StaticBlock(it) => self.visit_statements(&it.body),
            _ => {}
        }
    }

    fn key_name(&mut self, key: &PropertyKey) -> String {
        key.name().map(Into::into).unwrap_or_else(|| {
            self.value_if_any(key.as_expression());
            ELEMENT.to_owned()
        })
    }

    /// `accessor` is empty for a plain method.
    fn method(
        &mut self,
        owner: Node,
        (accessor, key): (&str, &PropertyKey),
        function: &Function,
        this: This,
    ) {
        let name = self.key_name(key);
        self.given_name = Some((function.span.start, name.clone()));
        let value = self.function(function, this);
        self.facts
            .define(owner, &format!("{accessor}{name}"), value);
        if accessor == GETTER && value != NOTHING {
            let result = self.facts.result_of(value);
            self.facts.define(owner, &name, result);
        }
    }

    pub(super) fn object(&mut self, it: &ObjectExpression) -> Node {
        let name = self
            .name_given_to(it.span)
            .filter(|it| it != "module.exports" && it != "default");
        let qualifier = name.map(|it| self.facts.qualify(&it));
        let object = self.facts.object(ObjectKind::Plain);
        let this = This {
            value: object,
            home: object,
            parent: NOTHING,
        };
        for property in &it.properties {
            match property {
                ObjectPropertyKind::SpreadProperty(spread) => {
                    let other = self.value(&spread.argument);
                    self.facts.step(Action::Inherit, other, object);
                }
                ObjectPropertyKind::ObjectProperty(it) => match (&it.value, it.kind) {
                    (Expression::FunctionExpression(function), kind) => {
                        let accessor = match kind {
                            PropertyKind::Get => GETTER,
                            PropertyKind::Set => SETTER,
                            PropertyKind::Init => "",
                        };
                        self.method(object, (accessor, &it.key), function, this);
                    }
                    (value, _) => {
                        let name = self.key_name(&it.key);
                        let value = self.named_value(value, &name);
                        self.facts.store(object, &name, value);
                    }
                },
            }
        }
        if let Some(qualifier) = qualifier {
            self.facts.unqualify(qualifier);
        }
        object
    }

    pub(super) fn interface(&mut self, it: &TSInterfaceDeclaration) {
        let interface = self.facts.object(ObjectKind::Interface);
        for parent in &it.extends {
            let parent = self.type_named(&parent.type_name);
            self.facts.step(Action::Inherit, parent, interface);
        }
        for signature in &it.body.body {
            match signature {
                TSSignature::TSPropertySignature(it) => {
                    let (name, declared) = (
                        self.key_name(&it.key),
                        self.declared(it.type_annotation.as_deref()),
                    );
                    self.facts.store(interface, &name, declared);
                }
                TSSignature::TSMethodSignature(it) => {
                    let (name, result) = (
                        self.key_name(&it.key),
                        self.declared(it.return_type.as_deref()),
                    );
                    let signature = self.facts.object(ObjectKind::Signature);
                    self.facts.define(signature, "0", result);
                    self.facts.define(interface, &name, signature);
                }
                _ => {}
            }
        }
        self.bind(self.scopes.level(), &it.id.name, interface);
    }

    /// `NOTHING` if the type does not say what the value is.
    pub(super) fn declared(&mut self, annotation: Option<&TSTypeAnnotation>) -> Node {
        annotation.map_or(NOTHING, |it| self.instance(&it.type_annotation))
    }

    pub(super) fn instance(&mut self, its_type: &TSType) -> Node {
        match its_type {
            TSType::TSStringKeyword(_) | TSType::TSNumberKeyword(_) => {
                self.facts.make(Action::Foreign)
            }
            TSType::TSArrayType(it) => {
                let element = self.instance(&it.element_type);
                self.facts.collection(&[element])
            }
            TSType::TSUnionType(it) => {
                let instances = Vec::from_iter(it.types.iter().map(|it| self.instance(it)));
                self.facts.union(&instances)
            }
            TSType::TSTypeReference(it) => {
                let argument = it.type_arguments.as_ref().and_then(|it| it.params.last());
                match (it.type_name.span().source_text(self.text), argument) {
                    ("Promise" | "Readonly" | "Partial", Some(inner)) => self.instance(inner),
                    ("Array" | "ReadonlyArray" | "Set" | "Map" | "Record", Some(inner)) => {
                        let element = self.instance(inner);
                        self.facts.collection(&[element])
                    }
                    _ => {
                        let class = self.type_named(&it.type_name);
                        self.facts.derive(Action::InstantiateAny, class)
                    }
                }
            }
            _ => NOTHING,
        }
    }

    fn type_named(&mut self, name: &TSTypeName) -> Node {
        match name {
            TSTypeName::IdentifierReference(it) => self.scopes.mention(&mut self.facts, &it.name),
            TSTypeName::QualifiedName(it) => {
                let namespace = self.type_named(&it.left);
                self.facts.load(namespace, &it.right.name)
            }
            TSTypeName::ThisExpression(_) => NOTHING,
        }
    }
}
