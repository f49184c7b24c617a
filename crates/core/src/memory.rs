use std::fmt;

/// The memory that a calculation may take. By default, whatever the system would grant.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Memory(Option<u64>);

/// What there would have to be fewer of, for a calculation to fit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Excess {
    /// It holds the table a few times over, or something for each pair of features.
    Features,
    /// It holds something for each pair of samples.
    Samples,
}

/// A calculation that does not fit in memory.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
pub struct TooLarge {
    /// Its numbers of samples and of features.
    pub shape: (usize, usize),
    /// The bytes that it would need.
    pub needed: f64,
    /// The bytes that it may take, if that is the limit which it exceeds.
    pub available: Option<u64>,
    /// What makes it so large.
    pub excess: Excess,
}

impl Memory {
    /// At most this many bytes.
    pub fn of(bytes: u64) -> Self {
        Self(Some(bytes))
    }

    /// Refuses a calculation on a table of this `shape` that needs too many bytes.
    pub fn check(self, needed: f64, shape: (usize, usize), excess: Excess) -> Result<(), TooLarge> {
        let available = self.0.filter(|&limit| needed > limit as f64);
        // Reserving touches no page, and finds any limit that the process is under.
        let mut probe = Vec::<u8>::new();
        if available.is_none() && probe.try_reserve_exact(needed as usize).is_ok() {
            std::hint::black_box(probe);
            return Ok(());
        }
        Err(TooLarge { shape, needed, available, excess })
    }
}

impl fmt::Display for TooLarge {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let ((samples, features), needed) = (self.shape, self.needed / 1e9);
        let limit = self.available.map_or("more than the system allows".into(), |bytes| {
            format!("but only {:.1} GB are free", bytes as f64 / 1e9)
        });
        let remedy = match self.excess {
            Excess::Features => "keep fewer features",
            Excess::Samples => "take fewer samples at a time",
        };
        write!(
            formatter,
            "{samples} samples of {features} features would need about {needed:.1} GB of memory, {limit}; {remedy}"
        )
    }
}
