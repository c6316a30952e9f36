(ns tour (:require [clojure.string :as string] [clojure.set :as set]))

(defprotocol Shape (area [shape]))
(defrecord Square [side] Shape (area [_] (* side side)))
(defmulti sound :kind)
(defmethod sound :cat [_] "miaow")
(defmacro unless [test & body] `(when-not ~test ~@body))

(def fibonacci (lazy-cat [0N 1N] (map + fibonacci (rest fibonacci))))
(def account (ref 0))
(run! deref (doall (for [_ (range 4)] (future (dosync (alter account + 1/3))))))

(prn (area (->Square 3)) (sound {:kind :cat}) (unless false (nth fibonacci 100)) @account)
(prn (frequencies (string/split "the rise and the fall" #" ")) (set/union #{1} #{2}))
(prn #inst "2011-01-02" (java.sql.Timestamp. 0) (str (proxy [Object] [] (toString [] "proxied"))))
(prn (loop [i 0 sum 0] (if (< i 100000) (recur (inc i) (+ sum i)) sum)))
(prn (try (/ 1 0) (catch ArithmeticException e (ex-message e))))
(shutdown-agents)
