import jsep from "jsep";

const OPERATORS: Record<string, (a: number, b: number) => number | boolean> = {
  "+": (a, b) => a + b,
  "-": (a, b) => a - b,
  "*": (a, b) => a * b,
  "/": (a, b) => a / b,
  "<": (a, b) => a < b,
  "<=": (a, b) => a <= b,
  ">": (a, b) => a > b,
  ">=": (a, b) => a >= b,
  "==": (a, b) => a === b,
};

/** Evaluates arithmetic that a model wrote. It is parsed as data, so it can never run as code. */
export function evaluate(source: string, variables: Record<string, number>): number {
  function valueOf(expression: jsep.Expression): number {
    const node = expression as jsep.CoreExpression;
    if (node.type === "Literal" && typeof node.value === "number") return node.value;
    if (node.type === "Identifier") {
      if (Object.hasOwn(variables, node.name)) return variables[node.name] ?? Number.NaN;
      throw new Error(`${node.name} is not defined`);
    }
    if (node.type === "UnaryExpression" && node.operator === "-") return -valueOf(node.argument);
    if (node.type === "ConditionalExpression")
      return valueOf(valueOf(node.test) ? node.consequent : node.alternate);
    if (node.type === "BinaryExpression") {
      const operate = OPERATORS[node.operator];
      if (operate) return Number(operate(valueOf(node.left), valueOf(node.right)));
    }
    throw new Error(
      `a file must hold one formula made of numbers, names, ?: and ${Object.keys(OPERATORS).join(" ")}`,
    );
  }
  return valueOf(jsep(source.replace(/#.*/g, "")));
}
