use ratiomics_core::{Matrix, Partition, pairs, summary};
use ratiomics_model::ModelMatrix;

use crate::DistanceMatrix;
use crate::triangle::Triangle;

/// Gower's centred matrix G = −½ J D² J of some distances D: how their variation is laid out over
/// the samples. G itself is never formed.
#[derive(Clone, Debug)]
pub struct Kernel(Form);

#[derive(Clone, Debug)]
enum Form {
    Squares(Triangle),
    /// G = X Xᵀ, with the columns of X centred.
    Points(Matrix),
}

impl Kernel {
    /// Takes over the memory of `distances`.
    pub fn of_distances(distances: DistanceMatrix) -> Self {
        Self(Form::Squares(distances.into_triangle(|distance| distance * distance)))
    }

    /// For the Euclidean distances between rows. Keeps the coordinates where they are the smaller.
    pub fn of_points(points: &Matrix) -> Result<Self, crate::DistanceError> {
        if 2 * points.column_count() >= points.row_count() {
            return DistanceMatrix::euclidean(points).map(Self::of_distances);
        }
        let mut centred = points.clone();
        centred.centre_columns();
        Ok(Self(Form::Points(centred)))
    }

    /// The number of samples.
    pub fn sample_count(&self) -> usize {
        match &self.0 {
            Form::Squares(squares) => squares.samples,
            Form::Points(points) => points.row_count(),
        }
    }

    /// vᵀ G v for each row v of `vectors`, all in one matrix product. Each row must sum to 0. For a
    /// row of length 1, that is the sum of squares which it explains.
    pub fn explained(&self, vectors: &Matrix) -> Vec<f64> {
        match &self.0 {
            Form::Squares(squares) => squares
                .times(vectors)
                .rows()
                .zip(vectors.rows())
                .map(|(image, v)| -summary::dot(image, v))
                .collect(),
            Form::Points(points) => vectors
                .times(points.view())
                .rows()
                .map(|image| summary::dot(image, image))
                .collect(),
        }
    }

    /// G v for each row v of `vectors`. Each row must sum to 0.
    pub(crate) fn images(&self, vectors: &Matrix) -> Matrix {
        match &self.0 {
            Form::Squares(squares) => {
                let mut images = squares.symmetric_times(vectors).map(|sum| -0.5 * sum);
                (0..images.row_count()).for_each(|row| _ = summary::centre(images.row_mut(row)));
                images
            }
            Form::Points(points) => vectors.times(points.view()).times(points.view().transpose()),
        }
    }

    /// For each sample, the sum of its squared distances to the others of its group.
    pub fn squares_within(&self, groups: &Partition) -> Vec<f64> {
        let (codes, mut sums) = (groups.codes(), vec![0.0; self.sample_count()]);
        match &self.0 {
            _ if groups.level_count() == sums.len() => {}
            Form::Squares(squares) => {
                for ((i, k), square) in pairs::all(squares.samples)
                    .zip(&squares.values)
                    .filter(|((i, k), _)| codes[*i] == codes[*k])
                {
                    [i, k].into_iter().for_each(|sample| sums[sample] += square);
                }
            }
            Form::Points(points) => {
                let centroids = groups.mean_rows(points);
                let square = |(row, &group): (&[f64], &u32)| {
                    row.iter()
                        .zip(centroids.row(group as usize))
                        .map(|(x, y)| (x - y).powi(2))
                        .sum()
                };
                let squares: Vec<f64> = points.rows().zip(codes).map(square).collect();
                let totals = groups.sums(squares.iter().copied());
                for ((sum, square), &group) in sums.iter_mut().zip(squares).zip(codes) {
                    *sum = groups.sizes()[group as usize] as f64 * square + totals[group as usize];
                }
            }
        }
        sums
    }

    /// The sum of squares within `groups`; for a single level, the total.
    pub fn within(&self, groups: &Partition) -> f64 {
        let (codes, sizes) = (groups.codes(), groups.sizes());
        match &self.0 {
            Form::Squares(squares) if sizes.len() == 1 => squares.total() / sizes[0] as f64,
            Form::Squares(squares) => {
                let inside = pairs::all(squares.samples)
                    .zip(&squares.values)
                    .filter(|((i, k), _)| codes[*i] == codes[*k]);
                inside.map(|((i, _), square)| square / sizes[codes[i] as usize] as f64).sum()
            }
            Form::Points(points) => {
                let of_axis = |axis| {
                    let mut values = Vec::from_iter(points.column(axis));
                    ModelMatrix::new(groups).residualise(&mut values);
                    summary::dot(&values, &values)
                };
                (0..points.column_count()).map(of_axis).sum()
            }
        }
    }
}
