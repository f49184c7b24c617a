/// Why nodes make no tree, or a tree does not fit some features.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages describe each variant and field")]
pub enum TreeError {
    #[error("the nodes must have one root, from which all others descend")]
    NotATree,
    #[error("branch lengths must be finite, but one is {0}")]
    InvalidLength(f64),
    #[error("more than one tip is called {0:?}; rename or remove all but one")]
    DuplicateTip(String),
    #[error(
        "{missing} of the {features} features are not tips of the tree, such as {example:?} (a tip is called \
         {tip:?}); use the tree that was built for this table, or remove those features"
    )]
    MissingFeatures { missing: usize, features: usize, example: String, tip: String },
    #[error("features {0:?} and {1:?} both match one tip; rename one of them")]
    SharedTip(String, String),
}

/// A [`NewickProblem`] and its place.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("line {line}, character {column}: {problem}")]
pub struct NewickError {
    /// The line, from 1.
    pub line: usize,
    /// The character within the line, from 1.
    pub column: usize,
    /// What is wrong.
    pub problem: NewickProblem,
}

/// What is wrong with a Newick text.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages describe each variant and field")]
pub enum NewickProblem {
    #[error("there is no tree; a Newick tree looks like ((a:1,b:2):1,c:3);")]
    Empty,
    #[error(
        "this is a NEXUS file; save its tree as Newick, for example with write.tree() of R's ape"
    )]
    Nexus,
    #[error("this {0:?} is never closed; the file may have been cut short, so export it again")]
    Unclosed(char),
    #[error(
        "{0:?} cannot stand here; check the parentheses, and put labels that hold it in 'quotes'"
    )]
    Unexpected(char),
    #[error("{0:?} is not a branch length; write a number, with a point as its decimal mark")]
    NotALength(String),
    #[error("a tip has no name; name it, or remove the stray comma")]
    NamelessTip,
    #[error("more follows the end of the tree; keep one tree in the file")]
    Trailing,
    #[error(transparent)]
    Tree(#[from] TreeError),
}
