//! Smalltalk in Tonel files, with Amber's SUnit in the place of Pharo's.

mod commands;
mod recording;

use std::fs;

use crate::support::{Output, Project, repository};

const CART: &str = "src/Shop-Core/Cart.class.st";

/// Each method is its head and its body. The first starts on line 9, and each takes five lines.
fn class(name: &str, superclass: &str, methods: &[(&str, &str)]) -> String {
    let methods = methods
        .iter()
        .map(|(head, body)| format!("\n{{ #category : #all }}\n{name} {head} [\n\t{body}\n]\n"));
    format!(
        "Class {{\n\t#name : #{name},\n\t#superclass : #{superclass},\n\t#instVars : [ 'prices' ],\n\
         \t#category : #Shop\n}}\n{}",
        String::from_iter(methods)
    )
}

/// `Cart>>discount` should be a tenth.
pub fn shop() -> Project {
    let cart = [
        (
            ">> discount",
            "^ self sum > 100 ifTrue: [ self sum / 5 ] ifFalse: [ 0 ]",
        ),
        (
            ">> sum",
            "| sum | sum := 0. prices do: [ :it | sum := sum + it ]. ^ sum",
        ),
        (">> total", "^ self sum - self discount"),
        (">> prices: some", "prices := some"),
        (">> caller", "\"Who asks?\" ^ thisContext home selector"),
        (">> \\\\ parts", "^ self sum \\\\ parts"),
        (">> unused", ""),
        ("class >> of: some", "^ self new prices: some"),
        ("class >> initialize", "Cart name"),
    ];
    let tests = [
        (">> testSum", "self assert: (Cart of: #(1 2)) sum equals: 3"),
        (
            ">> testRest",
            "self assert: (Cart of: #(7)) \\\\ 4 equals: 3",
        ),
        (
            ">> testSmall",
            "self assert: (Cart of: #(5)) total equals: 5",
        ),
        (
            ">> testLarge",
            "self assert: (Cart of: #(200)) total equals: 180",
        ),
        (
            ">> testDiscount",
            "self assert: (Cart of: #(300)) discount equals: 30",
        ),
        (
            ">> testContext",
            "self assert: Cart new caller equals: 'testContext'",
        ),
        (">> testExtension", "self assert: (1 -> 2) twice equals: 4"),
    ];
    let extension =
        "Extension { #name : #Association }\n\nAssociation >> twice [\n\t^ self value * 2\n]\n";
    Project::with(&[
        (
            "src/Shop-Core/package.st",
            "Package { #name : #'Shop-Core' }\n",
        ),
        (CART, &class("Cart", "Object", &cart)),
        ("src/Shop-Extras/Association.extension.st", extension),
        (
            "src/Shop-Tests/CartTest.class.st",
            &class("CartTest", "TestCase", &tests),
        ),
        (
            "src/BaselineOfShop/BaselineOfShop.class.st",
            &class(
                "BaselineOfShop",
                "BaselineOf",
                &[(">> baseline: spec", "<baseline> ^ spec")],
            ),
        ),
    ])
}

fn edit(project: &Project, path: &str, from: &str, to: &str) {
    let text = fs::read_to_string(project.root.join(path)).unwrap();
    assert!(text.contains(from), "no {from:?} in {path}");
    project.write(path, text.replacen(from, to, 1));
}

/// Loads the shop's packages from `folder`, after those in `first`.
fn amber(project: &Project, first: &[&str], folder: &str, expression: &str) -> Output {
    let packages = repository().join(".tools/javascript/amber/node_modules");
    assert!(packages.exists(), "Amber is not set up: run scripts/test");
    let mut node = project.command("node");
    node.env("NODE_PATH", packages)
        .arg(repository().join("crates/covlens/tests/cli/smalltalk/amber.cjs"))
        .arg(expression)
        .args(first)
        .args(["Core", "Extras", "Tests"].map(|it| format!("{folder}/src/Shop-{it}")));
    Output::of(&mut node)
}

fn collect(project: &Project, package: &str) -> Output {
    let expression = format!("Covlens spectrumOfPackages: #('{package}')");
    amber(
        project,
        &["../mirror/.covlens-smalltalk/Covlens"],
        "../mirror",
        &expression,
    )
}

pub fn record(project: &Project, flags: &str) {
    let instrument = format!("instrument --out ../mirror {flags}");
    project
        .covlens(&instrument)
        .exits(0)
        .says("spectrumOfPackages:");
    project.write(
        "spectrum.json",
        collect(project, "Shop-Tests").exits(0).stdout,
    );
    let import = project.covlens("import spectrum.json").exits(0);
    assert!(!import.stderr.contains("warning"), "{}", import.stderr);
}
