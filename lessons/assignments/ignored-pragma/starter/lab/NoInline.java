package lab;

/** Left over from last year's course. */
public @interface NoInline {}
