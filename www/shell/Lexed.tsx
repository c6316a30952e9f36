import type { MarkedToken, Token } from "marked";
import type { ComponentChildren } from "preact";

/** Markdown's tokens as elements. They never become HTML on the way, so an assignment's text cannot carry a script. */
export function Lexed({ tokens }: { tokens: Token[] | undefined }) {
  return <div class="prose">{render(tokens)}</div>;
}

function render(tokens: Token[] | undefined): ComponentChildren {
  return (tokens as MarkedToken[] | undefined)?.map((token) => {
    switch (token.type) {
      case "paragraph":
        return <p>{render(token.tokens)}</p>;
      case "heading":
        return <h3>{render(token.tokens)}</h3>;
      case "strong":
        return <strong>{render(token.tokens)}</strong>;
      case "em":
        return <em>{render(token.tokens)}</em>;
      case "codespan":
        return <code>{token.text}</code>;
      case "code":
        return <pre>{token.text}</pre>;
      case "list": {
        const items = token.items.map((item) => <li key={item.raw}>{render(item.tokens)}</li>);
        return token.ordered ? <ol>{items}</ol> : <ul>{items}</ul>;
      }
      case "link":
        return /^https?:/.test(token.href) ? (
          <a href={token.href} target="_blank" rel="noreferrer">
            {render(token.tokens)}
          </a>
        ) : (
          token.text
        );
      case "text":
        return token.tokens ? render(token.tokens) : token.text;
      case "escape":
        return token.text;
      default:
        return token.raw;
    }
  });
}
