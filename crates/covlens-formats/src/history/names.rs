//! A snapshot is named `DATE-COMMIT.json` or `DATETHHMMSSZ-COMMIT.json`.

const SHORT_COMMIT: usize = 12;

/// The date and the commit, as far as the name tells them. It may have folders before it.
pub fn read(file_name: &str) -> (Option<String>, Option<String>) {
    let name = file_name.rsplit(['/', '\\']).next().unwrap_or_default();
    let stem = name.strip_suffix(".json").unwrap_or(name);
    let (date, rest) = split_date(stem).unzip();
    (date, commit_in(rest.unwrap_or(stem)))
}

/// `date` is as `2026-03-09T14:05:00Z`.
pub fn snapshot_name(date: &str, commit: Option<&str>) -> String {
    let date = date.replace(':', "");
    match commit {
        Some(commit) => format!("{date}-{commit:.SHORT_COMMIT$}.json"),
        None => format!("{date}.json"),
    }
}

fn split_date(stem: &str) -> Option<(String, &str)> {
    let (day, rest) = split_form(stem, "0000-00-00")?;
    let is_day = ("01"..="12").contains(&&day[5..7]) && ("01"..="31").contains(&&day[8..]);
    is_day.then(|| match split_form(rest, "T000000Z") {
        Some((time, rest)) => {
            let (hours, minutes, seconds) = (&time[1..3], &time[3..5], &time[5..7]);
            (format!("{day}T{hours}:{minutes}:{seconds}Z"), rest)
        }
        None => (day.to_owned(), rest),
    })
}

/// Splits off a start of this form, in which `0` stands for any digit.
fn split_form<'a>(text: &'a str, form: &str) -> Option<(&'a str, &'a str)> {
    let (start, rest) = text.split_at_checked(form.len())?;
    let mut pairs = start.bytes().zip(form.bytes());
    let fits = pairs.all(|(it, wanted)| it == wanted || wanted == b'0' && it.is_ascii_digit());
    fits.then_some((start, rest))
}

fn commit_in(text: &str) -> Option<String> {
    let (_, commit) = text.rsplit_once('-')?;
    // Git abbreviates to no fewer than four digits.
    let is_hash = commit.len() >= 4 && commit.bytes().all(|it| it.is_ascii_hexdigit());
    is_hash.then(|| commit.to_ascii_lowercase())
}
