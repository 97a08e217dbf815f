- q: A square has sides of 7. What is its perimeter?
  expected: ["28"]
  right: ['$\boxed{28}$', '$\boxed{4 \cdot 7}$', '$\boxed{\sqrt{784}}$', 'It is 28!', '$\boxed{P = 28}$', '$\boxed{28 \text{ cm}}$',
          'The diagonal is $7\sqrt{2}$, and the perimeter is $\boxed{28}$.', '$\boxed{28^\circ}$', 'The answer is sqrt(784) = 28.']
  wrong: ['$\boxed{28\sqrt{3}}$', 'It is 28π.', 'The answer is 28 pi.', '$\boxed{\sqrt{28}}$', '$\boxed{28x}$', '$\boxed{28!}$',
          '$\boxed{1 + 28}$', '$\boxed{\frac{28}{\pi}}$', 'The answer is $\log 28$.', '$\boxed{28i}$', '$\boxed{e^{28}}$',
          'It is 28*sqrt(2).', 'It is $28x$.', 'It is 28 + 2i.', 'The square root of 28.',
          '$\boxed{\pm 28}$', '$\boxed{28^2}$', '$\boxed{\frac{\pi}{28}}$']
- q: In how many ways can five books be ordered?
  expected: ["120"]
  right: ['$\boxed{5!}$', '5! = 120', '$\boxed{\binom{10}{3}}$']
  wrong: ['$\boxed{4!}$']
- q: What is the area of a circle with a radius of 2, to two places?
  expected: ["12.57"]
  right: ['$4\pi \approx 12.57$', 'It is 4π.']
  wrong: ['It is 2π.']
- q: What is the diagonal of a square with sides of 5?
  expected: ['5\sqrt{2}']
  right: ['5√2', 'It is 5*sqrt(2).', '$\boxed{\sqrt{50}}$', 'The diagonal is \(5\sqrt{2} \approx 7.07\) units.', 'About 7.071.',
          'By Pythagoras, d^2 = 25 + 25 = 50, so d = 5√2.', '**5√2**']
  wrong: ['5', '$\boxed{2\sqrt{5}}$', 'It is 7.', 'It is not 5√2 but 10.', '5√2 or 5√3', "I don't know."]
- q: Expand (x + 1)^2.
  expected: ['x^2 + 2x + 1']
  right: ['x² + 2x + 1', '(x + 1)^2 = x^2 + 2x + 1', 'The result is $1 + 2x + x^{2}$.', 'x**2 + 2*x + 1',
          "$$\n(x+1)(x+1) = x^2 + x + x + 1\n$$\nSo the answer is $x^2+2x+1$."]
  wrong: ['x^2 - 2x + 1', '(x + 1)^2', '(x + 1)^2 = x^2 + 1', 'x^2 + 2x + 12', 'y^2 + 2y + 1']
- q: Multiply a by 2b.
  expected: ['2ab + 0']
  right: ['It is 2ab.', '$2ba$']
  wrong: ['a + 2b']
- q: Solve 2x > 10.
  expected: ['x > 5']
  right: ['x>5', 'Divide by 2 to get $x > 5$.', '5 < x', '$\boxed{(5, \infty)}$']
  wrong: ['x < 5', 'x ≥ 5', 'x >= 5', 'x = 5', '5']
- q: Solve x^2 = 9.
  expected: ['\pm 3']
  right: ['x = ±3', 'x = 3 or x = -3', '$\boxed{-3, 3}$', '$x = 3$ and $x = -3$']
  wrong: ['3', 'x = -3', 'x = 3 or x = 4']
- q: Where do the lines cross?
  expected: ['(3, -1)']
  right: ['At (3,-1).', '$\left(3, -1\right)$', 'They cross at the point (3, −1).']
  wrong: ['(-1, 3)', '(3, 1)', 'At (3, -1, 0).']
- q: Give the domain as an interval.
  expected: ['[0, 4)']
  right: ['[0,4)', 'The domain is $[0, 4)$.']
  wrong: ['[0, 4]', '(0, 4)']
- q: What is 45 degrees in radians?
  expected: ['\frac{\pi}{4}']
  right: ['π/4', '1/4 π', '45 degrees is pi/4 radians.', '$0.25\pi$', '0.785']
  wrong: ['π/2', '4π', '1/4', '0.8']
- q: Differentiate sin(2x).
  expected: ['2\cos(2x)']
  right: ['2cos(2x)', "The derivative of sin(2x) is 2*cos(2x).", '$2\cos 2x$']
  wrong: ['cos(2x)', '-2cos(2x)', '2sin(2x)']
- q: Which line is it?
  expected: ['y = 2x + 1']
  right: ['y = 1 + 2x', 'The line is y=2x+1.']
  wrong: ['y = 2x - 1']
- q: What is the inverse?
  kind: formula
  expected: ['\begin{pmatrix} 1 & 2 \\ 0 & 1 \end{pmatrix}']
  right: ['$\boxed{\begin{bmatrix} 1 & 2 \\ 0 & 1 \end{bmatrix}}$']
  wrong: ['$\boxed{\begin{pmatrix} 1 & 0 \\ 2 & 1 \end{pmatrix}}$']
