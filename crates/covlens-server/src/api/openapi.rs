//! The OpenAPI description, made from the routes and their types.

use schemars::generate::SchemaSettings;
use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde_json::{Value, json};

use crate::http::replies::{BYTES, JSON};
use crate::http::routes::{Access, Route};

type SchemaOf = fn(&mut SchemaGenerator) -> Schema;

#[derive(Default)]
pub struct Description {
    summary: &'static str,
    query: Option<SchemaOf>,
    body: Option<SchemaOf>,
    pub takes_parcel: bool,
    answer: Answer,
}

#[derive(Default)]
enum Answer {
    #[default]
    Nothing,
    Json(SchemaOf),
    Other(&'static str),
}

impl Route {
    fn described(mut self, add: impl FnOnce(&mut Description)) -> Self {
        add(self.description.get_or_insert_default());
        self
    }

    pub(super) fn does(self, summary: &'static str) -> Self {
        self.described(|it| it.summary = summary)
    }

    pub(super) fn takes_query<T: JsonSchema>(self) -> Self {
        self.described(|it| it.query = Some(T::json_schema))
    }

    pub(super) fn takes<T: JsonSchema>(self) -> Self {
        self.described(|it| it.body = Some(SchemaGenerator::subschema_for::<T>))
    }

    pub(super) fn takes_parcel(self) -> Self {
        self.described(|it| it.takes_parcel = true)
    }

    pub(super) fn gives<T: JsonSchema>(self) -> Self {
        self.described(|it| it.answer = Answer::Json(SchemaGenerator::subschema_for::<T>))
    }

    pub(super) fn gives_media(self, media_type: &'static str) -> Self {
        self.described(|it| it.answer = Answer::Other(media_type))
    }
}

pub fn document() -> Value {
    let settings = SchemaSettings::draft2020_12();
    let settings = settings.with(|it| it.definitions_path = "/components/schemas".into());
    let mut schemas = settings.into_generator();
    let mut paths = json!({});
    for route in super::routes() {
        if let Some(description) = &route.description {
            let method = route.method.as_str().to_lowercase();
            paths[route.path][method] = operation(&route, description, &mut schemas);
        }
    }
    let error = json!({
        "type": "object",
        "properties": { "error": { "type": "string" } },
        "required": ["error"],
    });
    json!({
        "openapi": "3.1.0",
        "info": { "title": "covlens", "version": "1" },
        "security": [{ "token": [] }],
        "paths": paths,
        "components": {
            "securitySchemes": { "token": { "type": "http", "scheme": "bearer" } },
            "responses": {
                "Refusal": { "description": "Why it failed", "content": { JSON: { "schema": error } } },
            },
            "schemas": schemas.take_definitions(true),
        },
    })
}

fn operation(route: &Route, description: &Description, schemas: &mut SchemaGenerator) -> Value {
    let (status, content) = match description.answer {
        Answer::Nothing => ("204", json!({})),
        Answer::Json(schema) => ("200", json!({ JSON: { "schema": schema(schemas) } })),
        Answer::Other(media_type) => ("200", json!({ media_type: {} })),
    };
    let mut operation = json!({
        "summary": description.summary,
        "description": who_may(route.access),
        "parameters": parameters(route, description, schemas),
        "responses": {
            status: { "description": "It is done", "content": content },
            "default": { "$ref": "#/components/responses/Refusal" },
        },
    });
    let body = description
        .body
        .map(|it| json!({ JSON: { "schema": it(schemas) } }));
    if let Some(content) = body.or(description.takes_parcel.then(|| json!({ BYTES: {} }))) {
        operation["requestBody"] = json!({ "required": true, "content": content });
    }
    if route.access == Access::Open {
        operation["security"] = json!([]);
    }
    operation
}

fn parameters(
    route: &Route,
    description: &Description,
    schemas: &mut SchemaGenerator,
) -> Vec<Value> {
    let segments = route.path.split('/');
    let in_path = segments.filter_map(|it| it.strip_prefix('{')?.strip_suffix('}'));
    let in_path = in_path.map(|name| {
        json!({ "name": name, "in": "path", "required": true, "schema": { "type": "string" } })
    });
    let query = description.query.map(|it| it(schemas).to_value());
    let fields = query.iter().filter_map(|it| it["properties"].as_object());
    let in_query = fields.flatten();
    let in_query = in_query.map(|(name, it)| json!({ "name": name, "in": "query", "schema": it }));
    in_path.chain(in_query).collect()
}

fn who_may(access: Access) -> &'static str {
    match access {
        Access::Open => "Needs no token.",
        Access::Known => "Needs a token, and shows only what that may see.",
        Access::Read => "Needs read access to the project.",
        Access::Write => "Needs write access to the project.",
        Access::Push => "Needs write access. For an admin of the server, it creates the project.",
        Access::Admin => "Needs admin access to the project.",
        Access::Agent => {
            "Needs the token of a deployment, which may also be the parameter `token`."
        }
        Access::ServerAdmin => "Needs an admin token for all projects.",
    }
}
