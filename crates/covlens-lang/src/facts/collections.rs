//! What the methods of lists, maps and promises do with values. They are known by their names, in
//! Python and JavaScript alike. A method of the project with the same name is called besides.

use covlens_model::facts::{ELEMENT, NOTHING, Node};

use super::FactsBuilder;

impl FactsBuilder {
    /// Returns what the method gives: `NOTHING` if no collection has such a method.
    pub fn collection_method(
        &mut self,
        receiver: Node,
        method: &str,
        arguments: &[Node],
        line: u32,
    ) -> Node {
        let first = arguments.first().copied().unwrap_or(NOTHING);
        let last = arguments.last().copied().unwrap_or(NOTHING);
        match method {
            "append" | "appendleft" | "add" | "push" | "unshift" | "insert" | "set" | "put" => {
                self.store(receiver, ELEMENT, last);
                NOTHING
            }
            "setdefault" => {
                self.store(receiver, ELEMENT, last);
                self.element(receiver)
            }
            "extend" | "update" => {
                let element = self.element(first);
                self.store(receiver, ELEMENT, element);
                NOTHING
            }
            "get" | "pop" | "popleft" | "shift" | "at" => {
                let (element, default) = (self.element(receiver), arguments.get(1).copied());
                self.union(&[element, default.unwrap_or(NOTHING)])
            }
            "values" | "copy" | "slice" | "splice" | "reverse" | "flat" => receiver,
            "concat" => {
                let single = self.collection(&[first]);
                self.union(&[receiver, first, single])
            }
            "items" | "entries" => self.pairs_of(receiver),
            "forEach" | "some" | "every" | "findIndex" | "filter" | "sort" | "toSorted"
            | "find" | "findLast" => {
                let element = self.element(receiver);
                self.call_implicitly(first, &[element], line);
                if method.starts_with("find") {
                    element
                } else {
                    receiver
                }
            }
            "map" | "flatMap" => {
                let element = self.element(receiver);
                let mapped = self.call_implicitly(first, &[element], line);
                self.collection(&[mapped])
            }
            "reduce" | "reduceRight" => {
                let (element, start) = (
                    self.element(receiver),
                    arguments.get(1).copied().unwrap_or(NOTHING),
                );
                self.call_implicitly(first, &[start, element], line)
            }
            // A promise is taken for its value.
            "then" => self.call_implicitly(first, &[receiver], line),
            _ => NOTHING,
        }
    }

    /// A collection of pairs, whose second parts are the elements of this one.
    pub fn pairs_of(&mut self, collection: Node) -> Node {
        let element = self.element(collection);
        let pair = self.collection(&[element]);
        self.collection(&[pair])
    }
}
