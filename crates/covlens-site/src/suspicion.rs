//! Ranks as shades. Locators' scores have no common scale, but their ranks do.

use crate::RankedPlace;

/// The lowest rank of each shade, from the darkest. What ranks lower gets the lightest.
const LOWEST_RANKS: [usize; 4] = [1, 3, 10, 30];

/// Each shade with its meaning.
pub const LEGEND: [(usize, &str); 5] = [
    (5, "first"),
    (4, "top 3"),
    (3, "top 10"),
    (2, "top 30"),
    (1, "lower"),
];

/// From 1 to 5.
pub fn heat(place: &RankedPlace) -> usize {
    let earned = |lowest: &&usize| place.score > 0.0 && place.rank <= **lowest;
    1 + LOWEST_RANKS.iter().filter(earned).count()
}

pub fn standing(place: &RankedPlace) -> String {
    let score = match place.score < 1000.0 {
        true => format!("{:.3}", place.score),
        false => format!("{:.2e}", place.score),
    };
    match place.tied {
        1 => format!("rank {}, score {score}", place.rank),
        tied => format!("rank {} in a tie of {tied}, score {score}", place.rank),
    }
}
