//! Functions, classes, and what annotations say.

use covlens_model::facts::{Action, Call, GETTER, NOTHING, Node, ObjectKind, SETTER};
use ruff_python_ast::visitor::Visitor;
use ruff_python_ast::{self as ast, Expr};
use ruff_text_size::Ranged;

use super::{Class, METADATA, Reader};
use crate::facts::{FunctionHead, ScopeKind};

/// The last name in `a`, `a.b` or `a.b(…)`.
pub fn last_name(expression: &Expr) -> &str {
    match expression {
        Expr::Name(it) => &it.id,
        Expr::Attribute(it) => &it.attr,
        Expr::Call(it) => last_name(&it.func),
        _ => "",
    }
}

impl<'a> Reader<'a> {
    pub(super) fn function(&mut self, definition: &'a ast::StmtFunctionDef) {
        let decorators = &definition.decorator_list;
        let has = |name: &str| {
            decorators
                .iter()
                .any(|it| last_name(&it.expression).ends_with(name))
        };
        let class = self
            .classes
            .last()
            .copied()
            .filter(|_| self.scopes.kind() == ScopeKind::Class);
        let head_end = definition
            .returns
            .as_ref()
            .map_or(definition.parameters.end(), |it| it.end());
        let [first, last] = self.lines_of(definition);
        let value = self.facts.begin_function(&FunctionHead {
            name: Some(&definition.name),
            signature: &self.text[definition.name.start().into()..head_end.into()],
            lines: [first, self.line_of(&definition.name), last],
        });
        let takes_class = has("classmethod") || &definition.name == "__new__";
        let receiver = class
            .filter(|_| !has("staticmethod"))
            .map(|it| (it, takes_class));
        let outer_self = self.self_name;
        self.parameters(&definition.parameters, receiver);
        let declared = self.instance_if_any(definition.returns.as_deref());
        let result = self.facts.give_result(declared);
        self.visit_body(&definition.body);
        self.scopes.close(&mut self.facts);
        self.facts.end_function();
        self.self_name = outer_self;

        match class {
            Some(class) if has("property") => {
                self.facts
                    .define(class.node, &format!("{GETTER}{}", definition.name), value);
                self.bind(&definition.name, result);
            }
            Some(class) if has("setter") || has("deleter") => {
                self.facts
                    .define(class.node, &format!("{SETTER}{}", definition.name), value);
            }
            _ => {
                let decorated = self.decorate(decorators, value);
                self.bind(&definition.name, decorated);
            }
        }
    }

    pub(super) fn lambda(&mut self, lambda: &'a ast::ExprLambda) -> Node {
        let [first, last] = self.lines_of(lambda);
        let value = self.facts.begin_function(&FunctionHead {
            name: None,
            signature: &self.text[lambda.start().into()..lambda.body.start().into()],
            lines: [first, first, last],
        });
        match &lambda.parameters {
            Some(parameters) => self.parameters(parameters, None),
            None => self.scopes.open(ScopeKind::Function),
        }
        let body = self.value(&lambda.body);
        self.facts.give_result(body);
        self.scopes.close(&mut self.facts);
        self.facts.end_function();
        value
    }

    /// Whatever the decorators make of it, the name is taken to lead to the definition too.
    fn decorate(&mut self, decorators: &'a [ast::Decorator], definition: Node) -> Node {
        let mut value = definition;
        for decorator in decorators.iter().rev() {
            let (callee, name) = (
                self.value(&decorator.expression),
                last_name(&decorator.expression),
            );
            if matches!(
                name,
                "staticmethod" | "classmethod" | "abstractmethod" | "overload" | "wraps"
            ) {
                continue;
            }
            let call = Call {
                lines: self.lines_of(decorator),
                name: self.facts.name(name),
                callee,
                arguments: [value][..].into(),
                ..Call::default()
            };
            let result = self.facts.call(call);
            value = self.facts.union(&[value, result]);
        }
        value
    }

    /// Opens the function's scope. A method's `receiver` says whether it takes the class itself.
    fn parameters(&mut self, parameters: &'a ast::Parameters, receiver: Option<(Class, bool)>) {
        // A default belongs to the scope outside. As in `Depends(f)`, its calls are the function's.
        let named = parameters.iter_non_variadic_params().map(|it| {
            let declared = self.instance_if_any(it.annotation());
            (
                it.name().as_str(),
                declared,
                self.value_if_any(it.default()),
            )
        });
        let mut named = Vec::from_iter(named).into_iter();
        self.scopes.open(ScopeKind::Function);
        let level = self.scopes.level();
        let has_positional = !parameters.posonlyargs.is_empty() || !parameters.args.is_empty();
        if let Some((class, takes_class)) = receiver.filter(|_| has_positional)
            && let Some((name, ..)) = named.next()
        {
            let node = self.scopes.declare(&mut self.facts, level, name);
            let given = match takes_class {
                true => class.node,
                false => class.selves,
            };
            self.facts.copy(given, node);
            self.facts.function().receiver = if takes_class { node } else { NOTHING };
            self.facts.function().may_be_unbound = !takes_class;
            self.self_name = Some(name);
        }
        for (name, declared, default) in named {
            let node = self.scopes.declare(&mut self.facts, level, name);
            match declared {
                NOTHING => self.facts.put(Action::Unknown, node),
                _ => self.facts.step(Action::Narrow(NOTHING), declared, node),
            }
            self.facts.copy(default, node);
            self.facts.parameter(name, node);
        }
        if let Some(rest) = &parameters.vararg {
            let all = self.facts.rest_parameter();
            self.bind(&rest.name, all);
        }
        if let Some(keywords) = &parameters.kwarg {
            self.bind(&keywords.name, NOTHING);
        }
    }

    pub(super) fn class(&mut self, definition: &'a ast::StmtClassDef) {
        let node = self.facts.object(ObjectKind::Class);
        let bases = Vec::from_iter(definition.bases().iter().map(|base| {
            // As in `Base[T]`.
            self.value(base.as_subscript_expr().map_or(base, |it| &it.value))
        }));
        let bases = self.facts.union(&bases);
        self.facts.step(Action::Inherit, bases, node);
        self.classes.push(Class {
            node,
            selves: self.facts.derive(Action::InstantiateAny, node),
            parents: self.facts.derive(Action::Instantiate, bases),
        });
        let qualifier = self.facts.qualify(&definition.name);
        self.scopes.open(ScopeKind::Class);
        self.visit_body(&definition.body);
        for (name, member, _) in self.scopes.close(&mut self.facts) {
            self.facts.define(node, &name, member);
        }
        self.facts.unqualify(qualifier);
        self.classes.pop();

        self.facts
            .note_declaration(&definition.name, self.lines_of(definition));
        let decorated = self.decorate(&definition.decorator_list, node);
        self.bind(&definition.name, decorated);
    }

    fn instance_if_any(&mut self, annotation: Option<&'a Expr>) -> Node {
        annotation.map_or(NOTHING, |it| self.instance(it))
    }

    /// `NOTHING` if the annotation does not say what the value is.
    pub(super) fn instance(&mut self, annotation: &'a Expr) -> Node {
        let class = match annotation {
            _ if matches!(last_name(annotation), "Any" | "Callable" | "object") => NOTHING,
            Expr::Subscript(it) => return self.generic_instance(it),
            Expr::BinOp(it) => return self.any_instance_of([&*it.left, &*it.right]),
            Expr::Tuple(it) => return self.any_instance_of(&it.elts),
            Expr::StringLiteral(it) => self.scopes.mention(&mut self.facts, it.value.to_str()),
            // As in `Annotated[User, Depends(current_user)]`.
            Expr::Call(_) => {
                self.value(annotation);
                NOTHING
            }
            _ => self.value(annotation),
        };
        if last_name(annotation).starts_with(char::is_uppercase) {
            let dependency = self.facts.load(class, METADATA);
            self.facts
                .call_implicitly(dependency, &[], self.line_of(annotation));
        }
        self.facts.derive(Action::InstantiateAny, class)
    }

    fn any_instance_of(&mut self, annotations: impl IntoIterator<Item = &'a Expr>) -> Node {
        let instances = Vec::from_iter(annotations.into_iter().map(|it| self.instance(it)));
        self.facts.union(&instances)
    }

    fn generic_instance(&mut self, annotation: &'a ast::ExprSubscript) -> Node {
        match &*last_name(&annotation.value).to_ascii_lowercase() {
            "optional" | "union" | "annotated" | "final" | "classvar" | "awaitable" => {
                self.instance(&annotation.slice)
            }
            "type" => self.value(&annotation.slice),
            "list" | "set" | "frozenset" | "tuple" | "dict" | "deque" | "sequence" | "mapping"
            | "iterable" | "iterator" | "generator" => {
                let element = self.instance(&annotation.slice);
                self.facts.collection(&[element])
            }
            _ => self.instance(&annotation.value),
        }
    }
}
