//! Turns the text network's probabilities into signs, all of them in one script.

use itertools::Itertools;

/// The network's outputs after the blank of CTC. `training/lines.py` sets the order.
const ALPHABET: &str = "0123456789abcdefghijklmnopqrstuvwxyz /:-.!?⚑✹⏱бгджзилпфцчшщъыьэюяє";
/// The letters that only one script has. The other Latin ones stand for Cyrillic letters too.
const ONLY_LATIN: &str = "dfgjlnqrsuvwz";
const ONLY_CYRILLIC: &str = "бгджзилпфцчшщъыьэюяє";
/// A line is Cyrillic only if that is this many times as likely. In a square font a W is a Ш.
const LATIN_ODDS: f32 = 20.0;

/// The likeliest signs if none is among `excluded`, and the logarithm of their probability.
fn signs_without(steps: &[Vec<f32>], excluded: &str) -> (Vec<(char, f32)>, f32) {
    let classes = [None].into_iter().chain(ALPHABET.chars().map(Some)).enumerate();
    let allowed = classes.filter(|(_, sign)| sign.is_none_or(|it| !excluded.contains(it)));
    let (allowed, mut likelihood) = (allowed.collect_vec(), 0.0);
    let likeliest = steps.iter().filter_map(|step| {
        let chances = allowed.iter().map(|&(class, sign)| (sign, step[class]));
        let (sign, chance) = chances.clone().max_by(|a, b| a.1.total_cmp(&b.1))?;
        likelihood += chance.ln();
        Some((sign, chance / chances.map(|one| one.1).sum::<f32>()))
    });
    // A sign may last for several steps, and is as likely as at the best of them.
    let runs =
        likeliest.coalesce(|a, b| if a.0 == b.0 { Ok((a.0, a.1.max(b.1))) } else { Err((a, b)) });
    (runs.filter_map(|(sign, chance)| Some((sign?, chance))).collect(), likelihood)
}

/// The signs of a line, each with its probability. `steps` has those of all classes at each place.
pub(super) fn signs(steps: &[Vec<f32>]) -> Vec<(char, f32)> {
    let [latin, cyrillic] = [ONLY_CYRILLIC, ONLY_LATIN].map(|other| signs_without(steps, other));
    if cyrillic.1 > latin.1 + LATIN_ODDS.ln() { cyrillic.0 } else { latin.0 }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Reads places at each of which the first sign is a hundred times as likely as the second.
    fn read(places: &[[char; 2]]) -> String {
        let step = |&[first, second]: &[char; 2]| {
            let chance = |sign| {
                if sign == first {
                    0.99
                } else if sign == second {
                    0.01
                } else {
                    1e-9
                }
            };
            [1e-9].into_iter().chain(ALPHABET.chars().map(chance)).collect()
        };
        signs(&places.iter().map(step).collect_vec()).into_iter().map(|sign| sign.0).collect()
    }

    #[test]
    fn a_letter_that_could_be_of_either_script_is_of_that_of_its_line() {
        assert_eq!(read(&[['ш', 'w'], ['i', '1'], ['n', 'п']]), "win");
        assert_eq!(read(&[['и', 'э'], ['r', 'г'], ['p', 'o'], ['a', 'o']]), "игpa");
    }
}
