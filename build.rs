//! Has the library built again when an experiment is added to those that it ships.

fn main() {
    println!("cargo::rerun-if-changed=experiments/papers");
}
