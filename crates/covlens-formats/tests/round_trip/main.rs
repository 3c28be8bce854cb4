//! What is written gives the same figures when it is read again.

mod cobertura;
mod go;
mod istanbul;
mod junit;
mod lcov;
mod omissions;
mod records;
mod trip;
