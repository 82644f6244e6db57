;; The loops of `loops.ts`, two trials at a time. Places and lengths are in bytes, and multiples of 16.
(module
  (import "host" "memory" (memory 0))

  (func (export "add") (param $out i32) (param $a i32) (param $b i32) (param $length i32)
    (local $at i32)
    (loop $next
      (v128.store (i32.add (local.get $out) (local.get $at))
        (f64x2.add
          (v128.load (i32.add (local.get $a) (local.get $at)))
          (v128.load (i32.add (local.get $b) (local.get $at)))))
      (br_if $next (i32.lt_u (local.tee $at (i32.add (local.get $at) (i32.const 16))) (local.get $length)))))

  (func (export "score") (param $out i32) (param $a i32) (param $b i32) (param $length i32) (result f64)
    (local $end i32) (local $sum v128) (local $score v128) (local $highest v128) (local $least v128)
    (local.set $end (i32.add (local.get $out) (local.get $length)))
    (local.set $highest (v128.const f64x2 -inf -inf))
    (local.set $least (v128.const f64x2 1e-300 1e-300))
    (loop $next
      (local.set $sum (f64x2.add (v128.load (local.get $a)) (v128.load (local.get $b))))
      (local.set $score
        (f64x2.div
          (f64x2.mul (local.get $sum) (f64x2.abs (local.get $sum)))
          (f64x2.pmax
            (f64x2.add (v128.load offset=16 (local.get $a)) (v128.load offset=16 (local.get $b)))
            (local.get $least))))
      (v128.store (local.get $out) (local.get $score))
      (local.set $highest (f64x2.pmax (local.get $highest) (local.get $score)))
      (local.set $a (i32.add (local.get $a) (i32.const 32)))
      (local.set $b (i32.add (local.get $b) (i32.const 32)))
      (br_if $next (i32.lt_u (local.tee $out (i32.add (local.get $out) (i32.const 16))) (local.get $end))))
    (f64.max (f64x2.extract_lane 0 (local.get $highest)) (f64x2.extract_lane 1 (local.get $highest))))

  (func (export "find") (param $at i32) (param $value f64) (result i32)
    (local $wanted v128)
    (local.set $wanted (f64x2.splat (local.get $value)))
    (loop $next
      (if (i32.eqz (v128.any_true (f64x2.eq (v128.load (local.get $at)) (local.get $wanted))))
        (then
          (local.set $at (i32.add (local.get $at) (i32.const 16)))
          (br $next))))
    (select (local.get $at) (i32.add (local.get $at) (i32.const 8))
      (f64.eq (f64.load (local.get $at)) (local.get $value))))

  (func (export "lead") (param $at i32) (param $length i32) (param $value f64) (result i32)
    (local $end i32) (local $own v128) (local $other v128) (local $lead v128)
    (local.set $end (i32.add (local.get $at) (local.get $length)))
    (local.set $own (f64x2.splat (local.get $value)))
    (loop $next
      (local.set $other (v128.load (local.get $at)))
      ;; A comparison that holds is -1.
      (local.set $lead
        (i64x2.add (local.get $lead)
          (i64x2.sub (f64x2.gt (local.get $other) (local.get $own)) (f64x2.lt (local.get $other) (local.get $own)))))
      (br_if $next (i32.lt_u (local.tee $at (i32.add (local.get $at) (i32.const 16))) (local.get $end))))
    (i32.wrap_i64 (i64.add (i64x2.extract_lane 0 (local.get $lead)) (i64x2.extract_lane 1 (local.get $lead))))))
