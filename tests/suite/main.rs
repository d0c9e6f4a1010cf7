//! Tests of the `recluster` command, as users meet it. They share one binary, which links once.

mod support;

mod commands;
mod papers;
mod ranking;
