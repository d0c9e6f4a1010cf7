//! Tests of the `recluster` command, as users meet it. They share one binary, which links once.

mod support;

mod advice;
mod calibration;
mod categories;
mod commands;
mod conventions;
mod convex_bound;
mod degenerate;
mod docs;
mod failures;
mod gate;
mod groups;
mod hints;
mod layers;
mod library;
mod limits;
mod manual;
mod mistakes;
mod mixed_oracle;
mod nothing_lost;
mod own_files;
mod papers;
mod predict;
mod ranking;
mod runs;
mod same_bits;
mod small_verbs;
mod store;
mod studies;
mod verdicts;
mod verify;
