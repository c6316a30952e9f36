import { Button } from "../shell/parts.tsx";
import { explainWords } from "./start.ts";
import "./glossary.css";

const PAGES = [
  ["manual/student-tutorial.html", "Tutorial", "Ten minutes with a program of your own."],
  ["manual/glossary.html", "Glossary", "Every term, by topic."],
  ["manual/workbench.html", "The workbench", "What each pane, mark and key is for."],
  ["manual/index.html", "Manual", "All its pages, from the optimiser to the command line."],
  ["licences/index.html", "Licences", "Siphon's, OpenJDK's and the libraries', and where OpenJDK's source is."],
];

export function Help({ onLeave }: { onLeave: () => void }) {
  const explain = () => {
    onLeave();
    // The words are those behind this dialog, so it has to have gone.
    setTimeout(explainWords);
  };
  return (
    <div class="help">
      <p>
        To learn what a word means, rest the pointer on it, or tap it. On a button or a setting, touch and hold it. F1
        or ? goes through the words that are in view, with the arrow keys.
      </p>
      <Button primary onClick={explain}>
        Explain the words in view
      </Button>
      <dl>
        {PAGES.map(([file, title, about]) => (
          <div key={file}>
            <dt>
              <a href={file} target="_blank" rel="noreferrer">
                {title}
              </a>
            </dt>
            <dd>{about}</dd>
          </div>
        ))}
      </dl>
    </div>
  );
}
