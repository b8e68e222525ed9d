package builtins

import (
	"errors"
	"math"
	"math/big"

	"github.com/graft/graft/engine"
	"github.com/graft/graft/engine/value"
)

// numberBuiltins returns the mathematical functions. As in arithmetic, a result that is undefined gives no row,
// and one that is too large is an error.
func numberBuiltins() []engine.Builtin {
	return []engine.Builtin{
		define("between(Low, High, N)", "N is an integer from Low to High, both included.",
			`between(1, 3, N)`,
			costing(5, condition("iii", isBetween)),
			generator("ii-", 10, countUp)),
		define("abs(X, Size)", "Size is X without its sign.", `abs(2 - 5, Distance)`,
			costing(5, function("n-", absolute))),
		define("round(X, N)", "N is the integer nearest to X; a half goes away from zero.", `round(2.5, N)`,
			function("n-", toInteger(math.Round))),
		define("round(X, Places, Y)", "Y is the float nearest to X that has so many decimal places.", `round(3.14159, 2, Y)`,
			function("nn-", floatOfTwo(roundToPlaces))),
		define("floor(X, N)", "N is the greatest integer that is not above X.", `floor(2.7, N)`,
			function("n-", toInteger(math.Floor))),
		define("ceiling(X, N)", "N is the least integer that is not below X.", `ceiling(2.1, N)`,
			function("n-", toInteger(math.Ceil))),
		define("to_float(X, Float)", "Float is the number X as a float.", `to_float(3, X)`,
			function("n-", floatOfOne(func(x float64) float64 { return x }))),
		define("sqrt(X, Root)", "Root is the square root of X.", `sqrt(2, Root)`,
			function("n-", floatOfOne(math.Sqrt))),
		define("exp(X, Y)", "Y is e to the power X.", `exp(1, E)`,
			function("n-", floatOfOne(math.Exp))),
		define("log(X, Y)", "Y is the natural logarithm of X.", `log(10, Y)`,
			function("n-", floatOfOne(naturalLogarithm))),
		define("log(Base, X, Y)", "Y is the logarithm of X to the given Base.", `log(2, 8, Bits)`,
			function("nn-", floatOfTwo(logarithm))),
		define("pow(Base, Exponent, Y)", "Y is Base to the power Exponent: an integer if both are and Exponent is not negative.", `pow(2, 10, Y)`,
			function("nn-", power)),
		define("least(A, B, Least)", "Least is whichever of A and B comes first in the order of all values.", `least(3, 2.5, X)`,
			costing(5, function("++-", extreme(-1)))),
		define("greatest(A, B, Greatest)", "Greatest is whichever of A and B comes last in the order of all values.", `greatest(3, 2.5, X)`,
			costing(5, function("++-", extreme(+1)))),
	}
}

var (
	errLargeInteger = errors.New("the result does not fit in 64 bits")
	errLargeFloat   = errors.New("the result is too large for a float")
)

func isBetween(c *engine.Call) bool {
	return intArg(c, 0) <= intArg(c, 2) && intArg(c, 2) <= intArg(c, 1)
}

func countUp(c *engine.Call) error {
	n, high := intArg(c, 0), intArg(c, 1)
	for n <= high && c.Yield(c.Int(n)) && n < math.MaxInt64 {
		n++
	}
	return nil
}

func absolute(c *engine.Call) error {
	n, ok := c.AsInt(c.Args[0])
	if !ok {
		return floatOfOne(math.Abs)(c)
	}
	if n == math.MinInt64 {
		return errLargeInteger
	}
	return yield(c, c.Int(max(n, -n)))
}

func yieldInteger(c *engine.Call, n *big.Int) error {
	if !n.IsInt64() {
		return errLargeInteger
	}
	return yield(c, c.Int(n.Int64()))
}

// yieldFloat yields x. NaN stands for an undefined result and gives no row; an infinity is an overflow.
func yieldFloat(c *engine.Call, x float64) error {
	if math.IsInf(x, 0) {
		return errLargeFloat
	}
	if !math.IsNaN(x) {
		c.Yield(c.Float(x))
	}
	return nil
}

func toInteger(round func(float64) float64) func(*engine.Call) error {
	return func(c *engine.Call) error {
		if c.Kind(c.Args[0]) == value.Int {
			return yield(c, c.Args[0])
		}
		x := floatArg(c, 0)
		if x < -1<<63 || x >= 1<<63 {
			return errLargeInteger
		}
		return yield(c, c.Int(int64(round(x))))
	}
}

func floatOfOne(f func(float64) float64) func(*engine.Call) error {
	return func(c *engine.Call) error { return yieldFloat(c, f(floatArg(c, 0))) }
}

func floatOfTwo(f func(x, y float64) float64) func(*engine.Call) error {
	return func(c *engine.Call) error { return yieldFloat(c, f(floatArg(c, 0), floatArg(c, 1))) }
}

func roundToPlaces(x, places float64) float64 {
	scale := math.Pow(10, math.Trunc(places))
	if scale == 0 {
		return 0 // the place is above every float's digits
	}
	if !(math.Abs(x*scale) < 1<<53) {
		return x // it has no digits beyond those places
	}
	return math.Round(x*scale) / scale
}

func naturalLogarithm(x float64) float64 {
	if x <= 0 {
		return math.NaN()
	}
	return math.Log(x)
}

// logarithm returns the logarithm of x to a base. The result is exact if x is a whole power of the base.
func logarithm(base, x float64) float64 {
	if base <= 0 || base == 1 || x <= 0 {
		return math.NaN()
	}
	y := math.Log2(x) / math.Log2(base)
	whole := math.Round(y)
	if math.Pow(base, whole) == x {
		return whole
	}
	return y
}

func power(c *engine.Call) error {
	base, exponent := intArg(c, 0), intArg(c, 1)
	if c.Kind(c.Args[0]) == value.Float || c.Kind(c.Args[1]) == value.Float || exponent < 0 {
		return floatOfTwo(floatPower)(c)
	}
	if exponent >= 64 && (base < -1 || base > 1) {
		return errLargeInteger
	}
	return yieldInteger(c, new(big.Int).Exp(big.NewInt(base), big.NewInt(exponent), nil))
}

func floatPower(base, exponent float64) float64 {
	if base == 0 && exponent < 0 {
		return math.NaN() // a division by zero
	}
	return math.Pow(base, exponent)
}

// extreme returns a mode that yields the lesser of two values if sign is -1, and the greater if it is +1.
func extreme(sign int) func(*engine.Call) error {
	return func(c *engine.Call) error {
		if c.Compare(c.Args[0], c.Args[1])*sign > 0 {
			return yield(c, c.Args[0])
		}
		return yield(c, c.Args[1])
	}
}
