/** The attributes that make part of a drawing a button, for the pointer and for the keyboard. */
export function pressable(press: () => void) {
  return { role: "button" as const, ...pressHandlers(press) };
}

/** The same, for a part that is first of all there to be read, and so keeps its own role and label. */
export function pressHandlers(press: () => void) {
  return {
    "data-pressable": true,
    onClick: press,
    onKeyDown: (key: KeyboardEvent) => {
      if (key.key !== "Enter" && key.key !== " ") return;
      key.preventDefault();
      press();
    },
  };
}
