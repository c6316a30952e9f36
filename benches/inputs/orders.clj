;; A shop's orders, for Clojure: persistent maps, lazy sequences, multimethods and transducers.
(defmulti price :kind)
(defmethod price :book [{:keys [amount]}] (* 12 amount))
(defmethod price :coffee [{:keys [amount]}] (+ 3 (* 2 amount)))
(defmethod price :default [_] 1)

(defn order [number]
  {:kind (nth [:book :coffee :glass] (mod number 3))
   :customer (str "customer-" (mod (* number 31) 211))
   :amount (inc (mod number 9))})

(fn []
  (let [orders (map order (range 20000))
        totals (reduce (fn [sums each] (update sums (:customer each) (fnil + 0) (price each))) {} orders)
        best (->> totals (sort-by (juxt (comp - val) key)) (take 20))
        kinds (into (sorted-map) (frequencies (map :kind orders)))
        large (transduce (comp (filter #(> (:amount %) 4)) (map price) (partition-all 7) (map count)) + orders)]
    (pr-str best kinds large)))
