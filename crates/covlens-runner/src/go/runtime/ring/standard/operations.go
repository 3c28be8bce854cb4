// Values and arithmetic that a mutant may change, for code whose types covlens does not know.

package ring

type covlensInteger interface {
	~int | ~int8 | ~int16 | ~int32 | ~int64 | ~uint | ~uint8 | ~uint16 | ~uint32 | ~uint64 | ~uintptr
}

type covlensNumeric interface {
	covlensInteger | ~float32 | ~float64 | ~complex64 | ~complex128
}

func CovlensChoose[Value any](mutant int, edited, original Value) Value {
	if CovlensOn(mutant) != 0 {
		return edited
	}
	return original
}

func CovlensNegate[Number covlensNumeric](mutant int, operand Number) Number {
	return CovlensChoose(mutant, operand, -operand)
}

func CovlensAdd[Number covlensNumeric](mutant int, left, right Number) Number {
	return CovlensChoose(mutant, left-right, left+right)
}

func CovlensSubtract[Number covlensNumeric](mutant int, left, right Number) Number {
	return CovlensChoose(mutant, left+right, left-right)
}

func CovlensMultiply[Number covlensNumeric](mutant int, left, right Number) Number {
	if CovlensOn(mutant) != 0 {
		return left / right
	}
	return left * right
}

func CovlensDivide[Number covlensNumeric](mutant int, left, right Number) Number {
	if CovlensOn(mutant) != 0 {
		return left * right
	}
	return left / right
}

func CovlensRemainder[Number covlensInteger](mutant int, left, right Number) Number {
	if CovlensOn(mutant) != 0 {
		return left * right
	}
	return left % right
}
