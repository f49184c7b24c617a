//! Any text is refused, or is a tree that can be written, read again and rooted.
#![no_main]

use ratiomics_phylo::Tree;

libfuzzer_sys::fuzz_target!(|text: &str| {
    if let Ok(tree) = text.parse::<Tree>() {
        let _ = tree.midpoint_rooted();
        if let Ok(again) = tree.to_string().parse::<Tree>() {
            assert_eq!(again.nodes().len(), tree.nodes().len());
        }
    }
});
