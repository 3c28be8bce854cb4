//! Drives the binary as a user would, on small projects, with real interpreters and runners.
//! `scripts/test` installs those.

mod support;

mod actionscript;
mod affected;
mod append;
mod behaviour;
mod children;
mod cpan;
mod dashboard;
mod detection;
mod diff;
mod duplicates;
mod example;
mod go;
mod graph;
mod import;
mod interruption;
mod javascript;
mod loading;
mod manual;
mod measuring;
mod messages;
mod mirror;
mod mishaps;
mod mutate;
mod paths;
mod perl;
mod polyglot;
mod pytest;
mod report;
mod rust;
mod server;
mod smalltalk;
mod sources;
mod stored;
mod suspects;
mod transfer;
mod trend;
mod unittest;
mod workflows;
mod writing;
