// Importing strconv or strings would delay the initialisation of packages that import nothing.

package ring

func covlensDecimal(number int) string {
	return string(covlensAppendDecimal(nil, number))
}

func covlensAppendDecimal(text []byte, number int) []byte {
	if number >= 10 {
		text = covlensAppendDecimal(text, number/10)
	}
	return append(text, byte('0'+number%10))
}

func covlensHasPrefix(text, prefix string) bool {
	return len(text) >= len(prefix) && text[:len(prefix)] == prefix
}

// covlensField returns the rest of the first whole line of this kind.
func covlensField(lines, kind string) string {
	start := 0
	for end := 0; end < len(lines); end++ {
		if lines[end] == '\n' {
			if covlensHasPrefix(lines[start:end], kind+"\t") {
				return lines[start+len(kind)+1 : end]
			}
			start = end + 1
		}
	}
	return ""
}

// CovlensEscape makes a text fit to be a field of the log.
func CovlensEscape(text string) string {
	var escaped []byte
	copied := 0
	for index := 0; index < len(text); index++ {
		letter := text[index]
		switch letter {
		case '\\':
		case '\t':
			letter = 't'
		case '\n':
			letter = 'n'
		default:
			continue
		}
		escaped = append(append(escaped, text[copied:index]...), '\\', letter)
		copied = index + 1
	}
	return string(escaped) + text[copied:]
}
