/** What each bytecode and each sort of constant means. The keys are the VM's types, so none can be missing. */
import { count } from "../run/words.ts";
import type { BytecodeLine, BytecodeOperation, PoolTag } from "../vm.ts";

type Sentence = string | ((line: BytecodeLine) => string);

const a = (noun: string) => `${/^[aeiou]/.test(noun) ? "an" : "a"} ${noun}`;
const local = ({ subject, variable }: BytecodeLine) => `local ${subject}${variable ? ` (${variable})` : ""}`;
const isWhole = ({ value_type }: BytecodeLine) => value_type === "int" || value_type === "long";
const element = ({ value_type }: BytecodeLine) => (value_type === "byte" ? "byte or boolean" : value_type);

const pushes =
  (result: string, dividing = false): Sentence =>
  (it) =>
    `Pops two ${it.value_type}s and pushes ${result}.` +
    (dividing && isWhole(it) ? " It throws an ArithmeticException if the top one is zero." : "");
const shifts =
  (how: string): Sentence =>
  (it) =>
    `Pops a count and ${a(it.value_type)}, and pushes the ${it.value_type} shifted ${how}.`;
const jumps =
  (popped: string, test: (relation: string) => string): Sentence =>
  (it) =>
    `Pops ${popped}, and jumps to bci ${it.target} if ${test(it.subject)}. Otherwise the next bytecode runs.`;

const TWO_SLOTS = "A long or a double fills two.";
const CHECKED = "It first checks that the array is not null and that the index is in range.";

const BYTECODES: Record<BytecodeOperation, Sentence> = {
  Nop: "Does nothing.",
  Constant: (it) =>
    `Pushes ${it.value_type === "reference" ? "" : `the ${it.value_type} `}${it.subject} on the operand stack.`,
  Ldc: (it) => `Pushes entry ${it.constant} of the constant pool, which is looked up the first time: ${it.subject}.`,
  Load: (it) => `Pushes the ${it.value_type} in ${local(it)} on the operand stack.`,
  Store: (it) => `Pops ${a(it.value_type)} off the operand stack into ${local(it)}.`,
  Increment: (it) => `Adds ${it.subject}${it.variable ? ` (${it.variable})` : ""}, without using the operand stack.`,
  ArrayLoad: (it) => `Pops an index and an array, and pushes the ${element(it)} at that index. ${CHECKED}`,
  ArrayStore: (it) =>
    `Pops ${a(element(it))}, an index and an array, and stores the value at that index. ${CHECKED}` +
    (it.value_type === "reference" ? " The object must also be of a class that the array may hold." : ""),
  Pop: "Throws away the top slot of the operand stack.",
  Pop2: `Throws away the top two slots of the operand stack. ${TWO_SLOTS}`,
  Dup: "Pushes a copy of the top slot of the operand stack, so that its value can be used twice.",
  DupX1: "Copies the top slot of the operand stack to beneath the second: a, b becomes b, a, b.",
  DupX2: "Copies the top slot of the operand stack to beneath the third: a, b, c becomes c, a, b, c.",
  Dup2: `Pushes a copy of the top two slots of the operand stack. ${TWO_SLOTS}`,
  Dup2X1: `Copies the top two slots of the operand stack to beneath the third. ${TWO_SLOTS}`,
  Dup2X2: `Copies the top two slots of the operand stack to beneath the fourth. ${TWO_SLOTS}`,
  Swap: "Exchanges the top two slots of the operand stack.",
  Add: pushes("their sum"),
  Sub: pushes("the deeper one minus the top one"),
  Mul: pushes("their product"),
  Div: pushes("the deeper one divided by the top one", true),
  Rem: pushes("the remainder of the deeper one divided by the top one", true),
  And: pushes("their bitwise and (&)"),
  Or: pushes("their bitwise or (|)"),
  Xor: pushes("their bitwise exclusive or (^)"),
  Shl: shifts("left (<<)"),
  Shr: shifts("right, keeping its sign (>>)"),
  Ushr: shifts("right, with zeros coming in (>>>)"),
  Negate: (it) => `Pops ${a(it.value_type)} and pushes its negative.`,
  Convert: (it) => `Pops ${a(it.value_type)} and pushes it as ${a(it.subject)}, as a cast does.`,
  Compare: (it) =>
    `Pops two ${it.value_type}s, and pushes -1, 0 or 1 as the deeper one is less than, equal to or greater than the top one.` +
    (isWhole(it) ? "" : ` If either is NaN, it pushes ${it.subject}.`),
  IfZero: jumps("an int (false is 0)", (relation) => `it is ${relation} 0`),
  IfInts: jumps("two ints", (relation) => `the deeper one is ${relation} the top one`),
  IfNull: jumps("a reference", (relation) => `it is ${relation} null`),
  IfRefs: jumps("two references", (relation) => `they are ${relation === "==" ? "" : "not "}the same object`),
  Goto: (it) =>
    `Jumps to bci ${it.target}.${(it.target ?? Infinity) <= it.bci ? " A jump backwards is the back edge of a loop." : ""}`,
  Jsr: (it) => `Pushes a return address and jumps to bci ${it.target}. Old compilers used this for finally.`,
  Ret: (it) => `Jumps back to the return address in local ${it.subject}, which a jsr left.`,
  Switch: (it) => `Pops an int and jumps to the bci that is listed for it, or else to bci ${it.target}.`,
  Return: (it) =>
    it.value_type
      ? `Pops ${a(it.value_type)}, ends this frame, and pushes the value on the caller's operand stack.`
      : "Ends this frame, and goes back to the caller with no result.",
  GetStatic: (it) => `Pushes the static field ${it.subject}. Its class is initialised first, if it has not been.`,
  PutStatic: (it) =>
    `Pops a value into the static field ${it.subject}. Its class is initialised first, if it has not been.`,
  GetField: (it) => `Pops an object, which must not be null, and pushes its field ${it.subject}.`,
  PutField: (it) =>
    `Pops a value and an object, which must not be null, and stores the value in its field ${it.subject}.`,
  InvokeVirtual: (it) =>
    `Pops the receiver and any arguments, and calls ${it.subject}. If that can be overridden, the receiver's class chooses the method, through its vtable.`,
  InvokeInterface: (it) =>
    `Pops the receiver and any arguments, and calls ${it.subject}. The receiver's class chooses the method, through its itable.`,
  InvokeSpecial: (it) =>
    `Pops the receiver and any arguments, and calls ${it.subject} whatever the receiver's class is. Constructors and super calls use this.`,
  InvokeStatic: (it) => `Pops any arguments, and calls the static method ${it.subject}.`,
  InvokeDynamic: (it) =>
    `Calls whatever a bootstrap method chose for “${it.subject}” when this first ran. javac uses this to make lambdas and to join strings.`,
  New: (it) =>
    `Allocates an object of class ${it.subject} with every field zero, and pushes it. Its constructor is a separate call.`,
  NewArray: (it) =>
    `Pops a length, allocates an array of ${it.subject} with every element zero or null, and pushes it.`,
  NewMultiArray: (it) =>
    `Pops a length for each dimension, allocates the nested arrays of a ${it.subject}, and pushes the outermost.`,
  ArrayLength: "Pops an array, which must not be null, and pushes its length.",
  Throw:
    "Pops an exception and throws it: control goes to the nearest handler for its class, in this frame or a caller's.",
  CheckCast: (it) =>
    `Throws a ClassCastException unless the top of the operand stack is null or an instance of ${it.subject}.`,
  InstanceOf: (it) => `Pops a reference, and pushes 1 if it is an instance of ${it.subject}, or else 0.`,
  MonitorEnter:
    "Pops an object and takes its lock, waiting if another thread has it. This starts a synchronized block.",
  MonitorExit: "Pops an object and releases its lock. This ends a synchronized block.",
};

export const CALLEE = ", plus the method that it calls";
export const BYTES = ", plus a share of the next collection for its bytes";
const FURTHER_COSTS: Partial<Record<BytecodeOperation, string>> = {
  InvokeVirtual: CALLEE,
  InvokeInterface: CALLEE,
  InvokeSpecial: CALLEE,
  InvokeStatic: CALLEE,
  InvokeDynamic: CALLEE,
  New: BYTES,
  NewArray: BYTES,
  NewMultiArray: BYTES,
};

export function explainBytecode(line: BytecodeLine): string {
  const sentence = BYTECODES[line.operation];
  const price = `Price in the interpreter: ${count(line.price, "step")}${FURTHER_COSTS[line.operation] ?? ""}.`;
  return `${typeof sentence === "string" ? sentence : sentence(line)} ${price}`;
}

export const CONSTANTS: Record<PoolTag, string> = {
  Utf8: "Plain text: a name, a descriptor, or the characters of a string. Other entries refer to it.",
  Integer: "An int constant. Small ones are written in the bytecode itself.",
  Float: "A float constant.",
  Long: "A long constant. It takes up two indices of the pool.",
  Double: "A double constant. It takes up two indices of the pool.",
  Class: "A class, by name. The name is resolved to a loaded class when it is first needed.",
  String: "A string literal. Equal literals are one String object.",
  Fieldref: "A field: its class, then its name and descriptor. It is resolved to an offset when it is first used.",
  Methodref: "A method of a class: the class, then the name and descriptor. It is resolved when it is first called.",
  InterfaceMethodref: "A method of an interface: the interface, then the name and descriptor.",
  NameAndType:
    "A member's name and descriptor. In a descriptor I is int, J long, Z boolean, V void, [ an array and L…; a class.",
  MethodHandle: "A method handle: a reference to a method or a field, such as the body of a lambda.",
  MethodType: "The types of a method's parameters and result, as an object.",
  Dynamic: "A constant that a bootstrap method computes when it is first needed.",
  InvokeDynamic: "The name and descriptor of an invokedynamic call, whose target a bootstrap method chooses.",
};
