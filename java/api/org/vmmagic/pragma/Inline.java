package org.vmmagic.pragma;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/** Inline this method whatever its size, wherever the condition holds. */
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.METHOD, ElementType.CONSTRUCTOR})
public @interface Inline {
    /** The conditions that a call site can be asked to meet. */
    enum When {
        /** Every call site. */
        Always,
        /** Every argument, the receiver included, is a constant. */
        AllArgumentsAreConstant,
        /** The arguments that {@link Inline#arguments} lists are constants. */
        ArgumentsAreConstant,
        /** Assertions are off. */
        AssertionsDisabled
    }

    When value() default When.Always;

    /** Positions for {@link When#ArgumentsAreConstant}. The receiver, if there is one, is 0. */
    int[] arguments() default {};
}
