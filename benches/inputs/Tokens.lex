// Most of Java's tokens, as work for JLex.
%%
%integer
%{
  static final int KEYWORD = 0, LITERAL = 1, NAME = 2, OPERATOR = 3, SPACE = 4;
%}
LETTER=[A-Za-z_]
DIGIT=[0-9]
%%
abstract|assert|boolean|break|byte|case|catch|char|class|const { return KEYWORD; }
continue|default|do|double|else|enum|extends|final|finally|float { return KEYWORD; }
for|goto|if|implements|import|instanceof|int|interface|long|native { return KEYWORD; }
new|package|private|protected|public|return|short|static|strictfp|super { return KEYWORD; }
switch|synchronized|this|throw|throws|transient|try|void|volatile|while { return KEYWORD; }
true|false|null { return LITERAL; }
{LETTER}({LETTER}|{DIGIT})* { return NAME; }
0[xX][0-9a-fA-F]+[lL]?|{DIGIT}+[lL]? { return LITERAL; }
{DIGIT}+"."{DIGIT}*([eE][-+]?{DIGIT}+)?[fFdD]? { return LITERAL; }
\"([^\"\\\n]|\\.)*\" { return LITERAL; }
"=="|"!="|"<="|">="|"&&"|"||"|"++"|"--"|"<<"|">>"|">>>"|"->"|"::" { return OPERATOR; }
[-+*/%&|!~?:=<>.,;]"="? { return OPERATOR; }
"//".* { return SPACE; }
[\ \t\r\n]+ { return SPACE; }
