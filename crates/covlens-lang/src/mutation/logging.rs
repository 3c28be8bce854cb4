//! Calls that only log are not worth a test, so neither they nor their arguments are mutated.

const LOGGERS: [&str; 8] = [
    "log", "logger", "logging", "console", "slog", "logrus", "klog", "glog",
];

/// Without those that also end the program, such as Go's `Fatal` and `Panic`.
const LEVELS: [&str; 11] = [
    "trace",
    "debug",
    "info",
    "log",
    "print",
    "notice",
    "warn",
    "warning",
    "error",
    "exception",
    "critical",
];

const VARIANTS: [&str; 5] = ["", "f", "ln", "w", "context"];

/// `callee` is the text before the call's parenthesis, such as `self._log.debug`.
pub fn is_logging(callee: &str) -> bool {
    let mut names = callee.rsplit('.');
    let (Some(method), Some(receiver)) = (names.next(), names.next()) else {
        return false;
    };
    let method = method.trim().to_ascii_lowercase();
    let is_level = |level: &&str| {
        let variant = method.strip_prefix(level);
        variant.is_some_and(|it| VARIANTS.contains(&it))
    };
    LEVELS.iter().any(is_level) && is_logger(receiver)
}

fn is_logger(receiver: &str) -> bool {
    let name = receiver.split('(').next().unwrap_or_default();
    let name = name
        .trim()
        .trim_end_matches(['?', '!'])
        .to_ascii_lowercase();
    let last_word = name.rsplit(['_', '#']).next().unwrap_or_default();
    LOGGERS.contains(&last_word) || last_word.ends_with("logger")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_call_logs_if_it_asks_a_logger_for_a_level() {
        let logging = [
            "self._log.debug",
            "console.log",
            "log.Printf",
            "appLogger?.warn",
        ];
        let others = [
            "math.log",
            "log",
            "catalog.info",
            "log.Fatalf",
            "log.append",
        ];
        assert!(logging.into_iter().all(is_logging));
        assert!(!others.into_iter().any(is_logging));
    }
}
