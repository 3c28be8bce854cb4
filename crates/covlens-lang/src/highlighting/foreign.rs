//! Lexicons for the languages that only other tools measure.

use super::Lexicon;

static C: Lexicon = Lexicon {
    keywords: "auto bool break case catch char class const constexpr continue default delete do \
               double else enum extern false float for goto if inline int long namespace new \
               nullptr private protected public return short signed sizeof static struct switch \
               template this throw true try typedef typename union unsigned using virtual void \
               while",
    ..Lexicon::C_LIKE
};

/// Java, C#, Kotlin, Swift and the like share most of their words.
static JAVA_LIKE: Lexicon = Lexicon {
    keywords: "abstract as async await bool boolean break case catch class const continue def \
               default defer do double else enum extends extension false final finally float for \
               foreach fun func function guard if implements import in init int interface internal \
               is let long namespace new nil null object override package private protected \
               protocol public return sealed self static struct super switch this throw throws \
               true try using val var void when while",
    long_quotes: &["\"\"\""],
    ..Lexicon::C_LIKE
};

static PHP: Lexicon = Lexicon {
    line_comments: &["//", "#"],
    long_quotes: &[],
    ..JAVA_LIKE
};

static RUBY: Lexicon = Lexicon {
    keywords: "and begin break case class def do else elsif end ensure false for if in module next \
               nil not or raise rescue return self then true unless until when while yield",
    has_patterns_in_slashes: true,
    ..Lexicon::SHELL_LIKE
};

pub fn by_extension(extension: &str) -> Option<&'static Lexicon> {
    Some(match extension {
        "c" | "cc" | "cpp" | "cxx" | "h" | "hh" | "hpp" | "m" | "mm" => &C,
        "cs" | "dart" | "groovy" | "java" | "kt" | "kts" | "scala" | "swift" => &JAVA_LIKE,
        "php" => &PHP,
        "rb" => &RUBY,
        _ => return None,
    })
}
