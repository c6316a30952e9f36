class Broken { int i = ; }
