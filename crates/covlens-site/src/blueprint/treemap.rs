//! The squarified layout of Bruls, Huizing and van Wijk.

/// The width of the whole map over its height, on a wide screen.
pub const ASPECT: f64 = 1.8;

/// In percent of what it lies in.
#[derive(Clone, Copy, Debug, Default)]
pub struct Rectangle {
    pub left: f64,
    pub top: f64,
    pub width: f64,
    pub height: f64,
}

impl Rectangle {
    pub fn style(&self) -> String {
        let Self {
            left,
            top,
            width,
            height,
        } = self;
        format!("left:{left:.2}%;top:{top:.2}%;width:{width:.2}%;height:{height:.2}%")
    }
}

/// One for each weight, which must be positive, within a rectangle of this width over height.
pub fn divide(weights: &[f64], aspect: f64) -> Vec<Rectangle> {
    let total: f64 = weights.iter().sum();
    let mut areas = Vec::from_iter(weights.iter().map(|it| it / total * aspect).enumerate());
    areas.sort_by(|a, b| b.1.total_cmp(&a.1));

    let mut placed = vec![Rectangle::default(); weights.len()];
    let mut free = Rectangle {
        width: aspect,
        height: 1.0,
        ..Rectangle::default()
    };
    let mut rest = &areas[..];
    while !rest.is_empty() {
        let strip;
        (strip, rest) = rest.split_at(best_strip(rest, free.width.min(free.height)));
        fill_strip(strip, &mut free, &mut placed);
    }
    let in_percent = |it: Rectangle| Rectangle {
        left: 100.0 * it.left / aspect,
        top: 100.0 * it.top,
        width: 100.0 * it.width / aspect,
        height: 100.0 * it.height,
    };
    placed.into_iter().map(in_percent).collect()
}

/// How many of the areas, largest first, make the squarest strip along a side of this length.
fn best_strip(areas: &[(usize, f64)], side: f64) -> usize {
    let (mut sum, mut best) = (0.0, f64::MAX);
    for (count, &(_, smallest)) in areas.iter().enumerate() {
        sum += smallest;
        let square = (sum / side).powi(2);
        let worst_aspect = (areas[0].1 / square).max(square / smallest);
        if worst_aspect > best && count > 0 {
            return count;
        }
        best = worst_aspect;
    }
    areas.len()
}

/// Lays the strip along the shorter side of `free`, and takes it away from that.
fn fill_strip(strip: &[(usize, f64)], free: &mut Rectangle, placed: &mut [Rectangle]) {
    let sum: f64 = strip.iter().map(|it| it.1).sum();
    let is_upright = free.width >= free.height;
    let thickness = sum / free.width.min(free.height);
    let mut along = 0.0;
    for &(index, area) in strip {
        let length = area / thickness;
        placed[index] = match is_upright {
            true => Rectangle {
                top: free.top + along,
                width: thickness,
                height: length,
                ..*free
            },
            false => Rectangle {
                left: free.left + along,
                width: length,
                height: thickness,
                ..*free
            },
        };
        along += length;
    }
    let (start, extent) = match is_upright {
        true => (&mut free.left, &mut free.width),
        false => (&mut free.top, &mut free.height),
    };
    *start += thickness;
    *extent -= thickness;
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tiles_have_their_share_of_the_area_and_do_not_overlap() {
        let weights = Vec::from_iter((1..60).map(|it| f64::from(it * 37 % 23 + 1)));
        let total: f64 = weights.iter().sum();
        let tiles = divide(&weights, ASPECT);
        let shared = |a: f64, a_length: f64, b: f64, b_length: f64| {
            ((a + a_length).min(b + b_length) - a.max(b)).max(0.0)
        };
        for (index, tile) in tiles.iter().enumerate() {
            let inside = shared(tile.left, tile.width, 0.0, 100.0)
                * shared(tile.top, tile.height, 0.0, 100.0);
            assert!((inside / 1e4 - weights[index] / total).abs() < 1e-9);
            for other in &tiles[..index] {
                let overlap = shared(tile.left, tile.width, other.left, other.width)
                    * shared(tile.top, tile.height, other.top, other.height);
                assert!(overlap < 1e-6);
            }
        }
    }
}
