//! The Newick format, through `FromStr` and `Display`.

use std::fmt;
use std::str::FromStr;

use crate::{NewickError, NewickProblem, Node, Tree};

/// The characters that end an unquoted label.
const PUNCTUATION: [char; 10] = ['(', ')', '[', ']', ',', ':', ';', '\n', '\r', '\t'];

/// Reads one Newick tree. Comments are skipped, and the final semicolon may be missing.
impl FromStr for Tree {
    type Err = NewickError;

    fn from_str(text: &str) -> Result<Self, NewickError> {
        let mut parser = Parser { text, rest: text };
        let nodes = parser.nodes()?;
        Self::new(nodes).map_err(|error| parser.error_at(text, error.into()))
    }
}

struct Parser<'a> {
    text: &'a str,
    rest: &'a str,
}

impl<'a> Parser<'a> {
    fn nodes(&mut self) -> Result<Vec<Node>, NewickError> {
        if self.peek()? != Some('(') {
            let is_nexus =
                self.rest.get(..6).is_some_and(|start| start.eq_ignore_ascii_case("#NEXUS"));
            let problem = if is_nexus { NewickProblem::Nexus } else { NewickProblem::Empty };
            return Err(self.error_at(self.rest, problem));
        }
        // The inner nodes whose parenthesis is open, each with the text from there on.
        let mut open: Vec<(usize, &str)> = Vec::new();
        let mut nodes = Vec::new();
        loop {
            let (mut node, is_inner) = (nodes.len(), self.peek()? == Some('('));
            nodes.push(Node { parent: open.last().map(|&(parent, _)| parent), ..Node::default() });
            let start = self.rest;
            if is_inner {
                open.push((node, start));
                self.advance(1);
                continue;
            }
            loop {
                self.label_and_length(&mut nodes[node])?;
                let next = self.peek()?;
                if node + 1 == nodes.len() && nodes[node].label.is_empty() && next.is_some() {
                    return Err(self.error_at(start, NewickProblem::NamelessTip));
                }
                match (next, open.last()) {
                    (Some(','), Some(_)) => break,
                    (Some(')'), Some(&(parent, _))) => node = parent,
                    (Some(';') | None, Some(&(_, from))) => {
                        return Err(self.error_at(from, NewickProblem::Unclosed('(')));
                    }
                    (Some(';') | None, None) => return self.end().map(|()| nodes),
                    (Some(other), _) => {
                        return Err(self.error_at(self.rest, NewickProblem::Unexpected(other)));
                    }
                }
                open.pop();
                self.advance(1);
            }
            self.advance(1);
        }
    }

    fn end(&mut self) -> Result<(), NewickError> {
        self.rest = self.rest.strip_prefix(';').unwrap_or(self.rest);
        self.peek()?.map_or(Ok(()), |_| Err(self.error_at(self.rest, NewickProblem::Trailing)))
    }

    fn label_and_length(&mut self, node: &mut Node) -> Result<(), NewickError> {
        if let Some(quote @ ('\'' | '"')) = self.peek()? {
            node.label = self.quoted(quote)?;
        } else {
            node.label = self.word().into();
            node.underscores_may_be_spaces = node.label.contains('_');
        }
        if self.peek()? == Some(':') {
            self.advance(1);
            self.peek()?;
            let (start, word) = (self.rest, self.word());
            node.length = word.parse().ok().filter(|length: &f64| length.is_finite());
            if node.length.is_none() && !word.is_empty() {
                return Err(self
                    .error_at(start, NewickProblem::NotALength(word.chars().take(40).collect())));
            }
        }
        Ok(())
    }

    fn word(&mut self) -> &'a str {
        self.advance(self.rest.find(PUNCTUATION).unwrap_or(self.rest.len())).trim_end()
    }

    /// A label in quotes, within which a doubled quote stands for one.
    fn quoted(&mut self, quote: char) -> Result<String, NewickError> {
        let (start, mut pieces) = (self.rest, Vec::new());
        while let Some(inside) = self.rest.strip_prefix(quote) {
            let (piece, rest) = inside
                .split_once(quote)
                .ok_or_else(|| self.error_at(start, NewickProblem::Unclosed(quote)))?;
            pieces.push(piece);
            self.rest = rest;
        }
        Ok(pieces.join(&quote.to_string()))
    }

    /// The next character after any white space and comments.
    fn peek(&mut self) -> Result<Option<char>, NewickError> {
        loop {
            self.rest = self.rest.trim_start();
            if !self.rest.starts_with('[') {
                return Ok(self.rest.chars().next());
            }
            let mut depth = 0;
            let end = self.rest.bytes().position(|byte| {
                depth += isize::from(byte == b'[') - isize::from(byte == b']');
                depth == 0
            });
            self.advance(
                1 + end.ok_or_else(|| self.error_at(self.rest, NewickProblem::Unclosed('[')))?,
            );
        }
    }

    fn advance(&mut self, bytes: usize) -> &'a str {
        let taken;
        (taken, self.rest) = self.rest.split_at(bytes);
        taken
    }

    /// An error at the start of `rest`, a tail of the text.
    fn error_at(&self, rest: &str, problem: NewickProblem) -> NewickError {
        let before = &self.text[..self.text.len() - rest.len()];
        let column = 1 + before.chars().rev().take_while(|&c| c != '\n').count();
        NewickError { line: 1 + before.matches('\n').count(), column, problem }
    }
}

/// Writes Newick that reads back as the same tree.
impl fmt::Display for Tree {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let nodes = self.nodes();
        for (position, node) in nodes.iter().enumerate() {
            if node.parent.is_some_and(|parent| parent + 1 != position) {
                formatter.write_str(",")?;
            }
            if !self.is_tip(position) {
                formatter.write_str("(")?;
                continue;
            }
            write_node(formatter, node)?;
            let ancestors = std::iter::successors(node.parent, |&ancestor| nodes[ancestor].parent);
            for closed in ancestors.take_while(|&ancestor| self.clade(ancestor).end == position + 1)
            {
                formatter.write_str(")")?;
                write_node(formatter, &nodes[closed])?;
            }
        }
        formatter.write_str(";")
    }
}

fn write_node(formatter: &mut fmt::Formatter, node: &Node) -> fmt::Result {
    let is_special =
        |c: char| PUNCTUATION.contains(&c) || c.is_whitespace() || matches!(c, '\'' | '"');
    if node.label.contains(is_special)
        || node.label.contains('_') && !node.underscores_may_be_spaces
    {
        write!(formatter, "'{}'", node.label.replace('\'', "''"))?;
    } else {
        formatter.write_str(&node.label)?;
    }
    node.length.map_or(Ok(()), |length| write!(formatter, ":{length}"))
}
