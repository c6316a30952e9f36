/** The attributes that make part of a drawing a button, for the pointer and for the keyboard. */
export function pressable(press: () => void) {
  return {
    role: "button" as const,
    "data-pressable": true,
    onClick: press,
    onKeyDown: (key: KeyboardEvent) => {
      if (key.key !== "Enter" && key.key !== " ") return;
      key.preventDefault();
      press();
    },
  };
}
