//! The frontend's contract, checked on the NIR that it gives. Behaviour is checked end to end, by the
//! workspace's cases.

mod packages;
mod refusals;
mod shapes;
mod support;
