package shell

import (
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"

	"github.com/cartproof/cartproof/internal/sim/vfs"
)

func test(p *Process) int { return testArgs(p, p.Args) }

func testArgs(p *Process, args []string) int {
	name, args := args[0], args[1:]
	var truth bool
	var err error
	switch {
	case name != "[":
		truth, err = p.evaluate(args)
	case len(args) == 0 || args[len(args)-1] != "]":
		err = errors.New("missing ]")
	default:
		truth, err = p.evaluate(args[:len(args)-1])
	}
	if err != nil {
		fmt.Fprintf(p.Stderr, "%s: %v\n", name, err)
		return 2
	}
	return falsehood(truth)
}

// evaluate decides by the number of words first, as POSIX does, so that an
// operand may look like an operator.
func (p *Process) evaluate(args []string) (bool, error) {
	switch {
	case len(args) <= 1:
		return len(args) == 1 && args[0] != "", nil
	case len(args) == 3 && isComparison(args[1]):
		return compare(args[0], args[1], args[2])
	case len(args) == 2 && args[0] != "!":
		return p.unary(args[0], args[1])
	}
	for _, joint := range []string{"-o", "-a"} {
		if at := findJoint(args, joint); at > 0 {
			left, err := p.evaluate(args[:at])
			if err != nil || left == (joint == "-o") {
				return left, err
			}
			return p.evaluate(args[at+1:])
		}
	}
	switch {
	case args[0] == "!":
		truth, err := p.evaluate(args[1:])
		return !truth, err
	case args[0] == "(" && args[len(args)-1] == ")":
		return p.evaluate(args[1 : len(args)-1])
	}
	return false, fmt.Errorf("%s: unexpected operator/operand", args[1])
}

// findJoint finds a joint that is outside all parentheses.
func findJoint(args []string, joint string) int {
	depth := 0
	for i, arg := range args[:len(args)-1] {
		switch {
		case arg == "(":
			depth++
		case arg == ")":
			depth--
		case arg == joint && depth == 0 && i > 0:
			return i
		}
	}
	return -1
}

func isComparison(op string) bool {
	return slices.Contains([]string{"=", "==", "!=", "<", ">", "-eq", "-ne", "-lt", "-le", "-gt", "-ge"}, op)
}

func compare(left, op, right string) (bool, error) {
	order := int64(strings.Compare(left, right))
	if op[0] == '-' {
		// mksh counts in 32 bits, so larger numbers wrap round.
		a, errA := strconv.ParseInt(strings.TrimSpace(left), 10, 64)
		b, errB := strconv.ParseInt(strings.TrimSpace(right), 10, 64)
		if errA != nil && left != "" || errB != nil && right != "" {
			return false, fmt.Errorf("%s %s %s: bad number", left, op, right)
		}
		order = int64(int32(a)) - int64(int32(b))
	}
	switch op {
	case "=", "==", "-eq":
		return order == 0, nil
	case "!=", "-ne":
		return order != 0, nil
	case "<", "-lt":
		return order < 0, nil
	case ">", "-gt":
		return order > 0, nil
	case "-le":
		return order <= 0, nil
	case "-ge":
		return order >= 0, nil
	}
	return false, fmt.Errorf("%s: unexpected operator/operand", op)
}

func (p *Process) unary(op, operand string) (bool, error) {
	var holds func(vfs.Info) bool
	stat := p.Machine.Files.Stat
	switch op {
	case "-n", "-z":
		return (operand == "") == (op == "-z"), nil
	case "-t":
		return p.TTY != nil, nil
	case "-e", "-a":
		holds = func(vfs.Info) bool { return true }
	case "-f":
		holds = func(info vfs.Info) bool { return info.Mode().IsRegular() }
	case "-d":
		holds = vfs.Info.IsDir
	case "-c":
		holds = func(info vfs.Info) bool { return info.Mode()&fs.ModeCharDevice != 0 }
	case "-s":
		holds = func(info vfs.Info) bool { return info.Size() > 0 }
	case "-L", "-h":
		stat, holds = p.Machine.Files.Lstat, func(info vfs.Info) bool { return info.Target != "" }
	case "-x", "-w", "-r":
		holds = func(info vfs.Info) bool { return info.Allows(p.User, 1<<strings.Index("xwr", op[1:])) }
	default:
		return false, fmt.Errorf("%s: unexpected operator/operand", op)
	}
	info, err := stat(p.User, p.Path(operand))
	return err == nil && holds(info), nil
}

// testExpr evaluates the inside of [[ ]].
func (r *runner) testExpr(expr syntax.TestExpr) (bool, error) {
	switch expr := expr.(type) {
	case *syntax.ParenTest:
		return r.testExpr(expr.X)
	case *syntax.UnaryTest:
		if expr.Op == syntax.TsNot {
			truth, err := r.testExpr(expr.X)
			return !truth, err
		}
		operand, err := r.operand(expr.X)
		if err != nil {
			return false, err
		}
		return r.unary(expr.Op.String(), operand)
	case *syntax.BinaryTest:
		return r.binaryTest(expr)
	}
	operand, err := r.operand(expr)
	return operand != "", err
}

func (r *runner) binaryTest(expr *syntax.BinaryTest) (bool, error) {
	op := expr.Op.String()
	if op == "&&" || op == "||" {
		left, err := r.testExpr(expr.X)
		if err != nil || left == (op == "||") {
			return left, err
		}
		return r.testExpr(expr.Y)
	}
	left, err := r.operand(expr.X)
	if err != nil {
		return false, err
	}
	if glob, ok := expr.Y.(*syntax.Word); ok && (op == "=" || op == "==" || op == "!=") {
		matched, err := r.matches(glob, left)
		return matched != (op == "!="), err
	}
	right, err := r.operand(expr.Y)
	if err != nil {
		return false, err
	}
	return compare(left, op, right)
}

func (r *runner) operand(expr syntax.TestExpr) (string, error) {
	word, ok := expr.(*syntax.Word)
	if !ok {
		return "", errors.New("syntax error: expression where a word belongs")
	}
	return expand.Literal(r.config(), word)
}
