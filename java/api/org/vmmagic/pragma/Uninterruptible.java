package org.vmmagic.pragma;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/** This code does nothing that could give up the processor, such as allocating or locking. */
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.TYPE, ElementType.METHOD})
public @interface Uninterruptible {
    /** Why, for the reader. */
    String value() default "";
}
