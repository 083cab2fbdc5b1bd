"""Claims in the reader's notation, each truth beside the slip that a student would make."""

# ruff: noqa: E501  A claim and its premises are one row.

import pytest

from derivation import verify

# Each row: status | claim | given | given ...
SUMS = r"""
proved    | \langle (x - \langle x \rangle)^2 \rangle = \langle x^2 \rangle - \langle x \rangle^2
proved    | \sum (x_i - \bar{x})^2 = \sum x_i^2 - n \bar{x}^2
wrong     | \sum (x_i - \bar{x})^2 = \sum x_i^2 - \bar{x}^2
proved    | \sum (m x_i + b) = m \sum x_i + n b
wrong     | \sum (m x_i + b) = m \sum x_i + b
wrong     | \sum_i (x_i - \frac{1}{n} \sum_i x_i)^2 = 0
proved    | \sum (x - \bar{x})(y - \bar{y}) = \sum xy - n \bar{x} \bar{y}
proved    | \overline{xy} - \bar{x} \bar{y} = \frac{1}{n} \sum (x_i - \bar{x}) y_i
proved    | \sum_{j=1}^{m} (x^{(j)} - \bar{x}) = 0
proved    | \sum_{i=0}^{n-1} (x_i - \bar{x}) = 0
proved    | \sum_{i=1}^{n} i^3 = \left( \sum_{i=1}^{n} i \right)^2
proved    | \sum_{i=0}^{n-1} x_{i+1} = \sum_{i=1}^{n} x_i
proved    | \sum_{i=1}^{n+1} x_i = n \bar{x} + x_{n+1}
proved    | \bar{x}_{n+1} = \bar{x}_n + \frac{x_{n+1} - \bar{x}_n}{n + 1}
proved    | \sum_{i=1}^{k} x_i + \sum_{i=k+1}^{n} x_i = \sum_{i=1}^{n} x_i
proved    | \sum_{i=1}^{n} x_i = x_1 + x_2 + \cdots + x_n
wrong     | \sum_{i=1}^{n} x_i^2 = x_1 + x_2 + \cdots + x_n
unchecked | 1 + 3 + \cdots + (2n - 1) = n^2
proved    | \sum_{i=1}^n \sum_{j \ne i} x_i x_j = n^2 \bar{x}^2 - \sum x_i^2
proved    | \sum_{i<j} (x_i - x_j)^2 = n \sum (x_i - \bar{x})^2
wrong     | \sum_{i<j} (x_i - x_j)^2 = 2 n \sum (x_i - \bar{x})^2
proved    | \sum_{i=1}^n \sum_{j=1}^i x_i y_j = \sum_{j=1}^n \sum_{i=j}^n x_i y_j
proved    | \sum_{i=1}^n \sum_{j=1}^i x_j = \sum_{j=1}^n (n - j + 1) x_j
proved    | \sum_{i=1}^n \sum_{j=1}^m a_{ij} = \sum_{j=1}^m \sum_{i=1}^n a_{ij}
wrong     | \sum_{i=1}^n \sum_{j=1}^n a_{ij} x_i = \sum_{i=1}^n \sum_{j=1}^n a_{ij} x_j
proved    | \sum_i (\sum_{j=1}^p x_{ij} b_j)^2 = \sum_{j=1}^p \sum_{k=1}^p b_j b_k \sum_i x_{ij} x_{ik}
proved    | \sum (x_{i1} - \bar{x}_1) = 0
proved    | \sum \frac{x_i}{x_i + 1} + \sum \frac{1}{x_i + 1} = n
wrong     | (n-1)(n-2)(n-3)(n-4)(n-5)(n-6) \sum x_i = 0
unchecked | \frac{x}{\sum (x_i - \bar{x})} = \frac{x}{\sum (x_i - \bar{x})}
unchecked | \sum_{i=5}^{2} x_i = -x_3 - x_4
tested    | \sum_{i=1}^n \frac{1}{i (i + 1)} = \frac{n}{n + 1}
"""
FUNCTIONS = r"""
proved    | \sum \sqrt{x_i^2} = \sum \lvert x_i \rvert
wrong     | \sqrt{x^2} = x
proved    | \sqrt{\sigma^2} = \sigma
wrong     | \sqrt{a + b} = \sqrt{a} + \sqrt{b}
proved    | \sqrt{8} x = 2 \sqrt{2} x
proved    | \sqrt{\sum x_i^2 \sum y_i^2} = \sqrt{\sum x_i^2} \sqrt{\sum y_i^2}
proved    | \sqrt{\frac{\sigma^2}{n}} = \frac{\sigma}{\sqrt{n}}
proved    | \ln(a b) = \ln a + \ln b
wrong     | \ln(a + b) = \ln a + \ln b
unchecked | \ln(-x) = \ln x
proved    | \ln \prod \lambda e^{-\lambda x_i} = n \ln \lambda - \lambda \sum x_i
proved    | \prod \lambda e^{-\lambda x_i} = \lambda^n e^{-\lambda \sum x_i}
proved    | \prod p^{x_i} (1-p)^{1-x_i} = p^{\sum x_i} (1-p)^{n - \sum x_i}
wrong     | \prod p^{x_i} (1-p)^{1-x_i} = p^{\sum x_i} (1-p)^{1 - \sum x_i}
proved    | \prod \frac{1}{\sqrt{2\pi\sigma^2}} e^{-x_i^2/(2\sigma^2)} = (2\pi\sigma^2)^{-n/2} \exp(-\frac{\sum x_i^2}{2\sigma^2})
proved    | \ln \prod \frac{\mu^{y_i} e^{-\mu}}{y_i!} = \ln\mu \sum y_i - n\mu - \sum \ln(y_i!)
proved    | \frac{1}{1 + e^{-z}} = \frac{e^z}{1 + e^z}
proved    | \binom{n}{k} = \binom{n}{n-k}
tested    | \sin^2 x + \cos^2 x = 1
unchecked | g(a, b) = g(b, a)
"""
DERIVATIVES = r"""
proved    | \frac{\partial}{\partial x_k} \sum (x_i - \bar{x})^2 = 2 (x_k - \bar{x})
wrong     | \frac{\partial}{\partial x_k} \bar{x} = 1
proved    | \frac{\partial}{\partial \sigma^2} (-\frac{n}{2} \ln \sigma^2 - \frac{S}{2\sigma^2}) = -\frac{n}{2\sigma^2} + \frac{S}{2\sigma^4}
proved    | \frac{\partial}{\partial \sigma} \ln \sigma^2 = \frac{2}{\sigma}
proved    | \frac{d}{db} \sum e^{b x_i} = \sum x_i e^{b x_i}
proved    | \frac{d}{db} \sum \ln(1 + e^{b x_i}) = \sum \frac{x_i}{1 + e^{-b x_i}}
proved    | \frac{\partial^2}{\partial m \partial b} \sum (y_i - m x_i - b)^2 = 2 \sum x_i
proved    | \frac{\partial}{\partial \beta_k} \sum_i (y_i - \sum_{j=1}^p x_{ij} \beta_j)^2 = -2 \sum_i x_{ik} (y_i - \sum_{j=1}^p x_{ij} \beta_j)
proved    | \frac{d}{dm} \sum \lvert y_i - m x_i \rvert = -\sum x_i \operatorname{sign}(y_i - m x_i)
unchecked | \frac{\partial E}{\partial b} = 0
proved    | \frac{\partial E}{\partial b} = -2 \sum (y_i - b) | E = \sum (y_i - b)^2
computed  | L'(1) = 2 | L(w) = w^2
proved    | \frac{d}{dx} x^2 = 4 | x = 2
wrong     | \frac{d}{dx} x^2 = 0 | x = 2
wrong     | \frac{d}{db} \sum (y_i - b) = 0 | \sum (y_i - b) = 0
"""
PREMISES = r"""
proved    | \sum \frac{1}{1 + e^{-r (t_i - c)}} (y_i - \frac{K}{1 + e^{-r (t_i - c)}}) = 0 | -2 \sum (y_i - \frac{K}{1 + e^{-r (t_i - c)}}) \frac{1}{1 + e^{-r (t_i - c)}} = 0
proved    | b = \bar{y} - m \bar{x} | \sum (y_i - m x_i - b) = 0
wrong     | b = \bar{y} + m \bar{x} | \sum (y_i - m x_i - b) = 0
proved    | m = \frac{\sum (x_i - \bar{x}) y_i}{\sum (x_i - \bar{x})^2} | \sum e_i = 0 | \sum x_i e_i = 0 | e_i = y_i - m x_i - b
wrong     | m = \frac{\sum x_i y_i}{\sum x_i^2} | \sum e_i = 0 | \sum x_i e_i = 0 | e_i = y_i - m x_i - b
proved    | \sum (a + b x_i) e_i = 0 | \sum e_i = 0 | \sum x_i e_i = 0
wrong     | \sum x_i^2 e_i = 0 | \sum e_i = 0 | \sum x_i e_i = 0
proved    | \sum x_i = 2 n | \bar{x} = 2
proved    | \hat\sigma^2 = \frac{S}{n} | \frac{n}{2 \hat\sigma^2} = \frac{S}{2 \hat\sigma^4}
wrong     | \hat\sigma^2 = \frac{S}{2n} | \frac{n}{2 \hat\sigma^2} = \frac{S}{2 \hat\sigma^4}
wrong     | b = c | a b = a c
proved    | b = c | a b = a c | a \ne 0
unchecked | x = 7 | x + y = 1 | x + y = 2
unchecked | x = 5 | x = 1 | x = 2
proved    | \sqrt{x^2} = x | x > 0
"""
INEQUALITIES = r"""
proved    | \sum (x_i - \bar{x})^2 \ge 0
proved    | \sum x_i^2 \ge n \bar{x}^2
wrong     | \sum x_i^2 \le n \bar{x}^2
proved    | a^2 + b^2 + c^2 \ge a b + b c + c a
proved    | (\sum x_i y_i)^2 \le \sum x_i^2 \sum y_i^2
proved    | \sum (y_i - c)^2 \ge \sum (y_i - \bar{y})^2
proved    | \sum w_i (x_i - c)^2 \ge 0 | w_i > 0
wrong     | \sum w_i (x_i - c)^2 \ge 0
wrong     | x^2 \ge x
wrong     | x^2 > 0
proved    | \sum (x_i - \bar{x})^2 + \lambda > 0 | \lambda > 0
proved    | \frac{1}{\lambda} \sum x_i > 0 | \lambda > 0 | x_i > 0
proved    | \frac{1}{n - 1} \sum x_i^2 \ge 0
proved    | \sum (y_i - a - c x_i)^2 \ge \sum (y_i - b - m x_i)^2 | b = \bar{y} - m \bar{x} | m = \frac{\sum (x_i - \bar{x}) y_i}{\sum (x_i - \bar{x})^2}
"""
NUMBERS = r"""
computed  | \frac{350{,}000}{2{,}500{,}000} = 0.14
computed  | \frac{2}{3} = 0.67
computed  | \frac{2}{3} \approx 0.66
wrong     | \frac{2}{3} \approx 0.68
wrong     | \frac{7}{2} = 3
computed  | \sqrt{2} \approx 1.414
computed  | 2345 \approx 2300
proved    | \log 1000 = 3
computed  | 2 < 3
proved    | \sqrt{8} = 2 \sqrt{2}
unchecked | \frac{1}{0} = 1
unchecked | 9^{9^{9^9}} = 1
wrong     | (a+b+c+d)^{500} = a
"""
PROBABILITY = r"""
unchecked | E[\hat{f}(x)^2] = \hat{f}(x)^2 | \epsilon random
proved    | E[\sum k_i Y_i] = \sum k_i E[Y_i] | k_i = \frac{X_i - \bar{X}}{\sum (X_j - \bar{X})^2}
proved    | \mathrm{Var}(a X + b) = a^2 \mathrm{Var}(X)
wrong     | \mathrm{Var}(a X + b) = a \mathrm{Var}(X)
wrong     | E[X^2] = E[X]^2 + 1
proved    | E[X^2] \ge (E[X])^2
proved    | Cov(X, Y)^2 \le Var(X) Var(Y)
unchecked | Var(X + Y) = Var(X) + Var(Y)
proved    | Var(X + Y) = Var(X) + Var(Y) | X, Y independent
wrong     | E[N X] = N E[X] | N random
proved    | E[N X] = E[N] E[X] | N, X independent
proved    | E[N] = N
unchecked | E[\sum_{i=1}^N X_i] = \sum_{i=1}^N E[X_i] | N random
wrong     | Var(X - Y) = Var(X) - Var(Y)
wrong     | Var(X + Y) = Var(X) + Var(Y) + Cov(X, Y)
proved    | Var(\sum X_i) = \sum_{i=1}^n \sum_{j=1}^n Cov(X_i, X_j)
proved    | Var(\sum X_i) = \sum Var(X_i) + \sum_{i=1}^n \sum_{j \ne i} Cov(X_i, X_j)
proved    | Var(\sum X_i) = \sum Var(X_i) + 2 \sum_{i<j} Cov(X_i, X_j)
unchecked | Var(\bar{X}) = \frac{\sigma^2}{n}
proved    | Var(\bar{X}) = \frac{\sigma^2}{n} | X_i \sim N(\mu, \sigma^2) | X_i independent
wrong     | Var(\bar{X}) = \frac{\sigma^2}{n^2} | X_i \sim N(\mu, \sigma^2) | X_i independent
proved    | E[\sum (X_i - \bar{X})^2] = (n - 1) \sigma^2 | X_i \sim N(\mu, \sigma^2) | X_i independent
wrong     | E[\sum (X_i - \bar{X})^2] = n \sigma^2 | X_i \sim N(\mu, \sigma^2) | X_i independent
proved    | E[\sum (y_i - \bar{y} - b (x_i - \bar{x}))^2] = (n - 2) \sigma^2 | b = \frac{\sum (x_i - \bar{x}) y_i}{\sum (x_i - \bar{x})^2} | y_i = \alpha + \beta x_i + \epsilon_i | \epsilon_i \sim N(0, \sigma^2) | \epsilon_i uncorrelated
unchecked | E[\epsilon_i^4] = 3 \sigma^4 | \epsilon_i \sim N(0, \sigma^2)
"""
MATRICES = r"""
unchecked | (x + y)^T = x + y
unchecked | \|A B\| = \|B A\|
unchecked | x^T A = A^T x
unchecked | (A B)^t = A^t B^t
proved    | 1^T x = x' 1
proved    | (A x) \cdot y = x \cdot (A^T y)
wrong     | \|x\|^2 \|y\|^2 = (x \cdot y)^2
unchecked | X^T X = \sum x_i x_i^T
wrong     | b^T X y = y^T X b | b symmetric
proved    | E[\epsilon^T \epsilon] = n \sigma^2 | \epsilon \sim N(0, \sigma^2 I)
tested    | M (M^T M)^{-1} M^T A = M^T M (M^T M)^{-1} A
proved    | (A^T A)^{-1} A^T = A^{-1}
wrong     | (A + B + a B)^{-1} = (A + B)^{-1} + (a B)^{-1}
unchecked | \mathrm{tr}(A A^T) = \mathrm{tr}(I) | A^T A = I | A \in \mathbb{R}^{n \times n}
unchecked | M^T b M = b M^T M | M \in \mathbb{R}^{n \times p}
wrong     | (I - P)(I - P) = I - 2 P | P P = P
wrong     | Q^T Q x = Q x | Q^T Q = I
proved    | \mathbf{a} \cdot \mathbf{b} = \mathbf{b}^T \mathbf{a}
proved    | \ln(p(\mathbf{y} \mid \theta) p(\theta)) = \ln p(\mathbf{y} \mid \theta) + \ln p(\theta)
proved    | \mathbf{w} = \frac{g}{\lambda} S^{-1} \mathbf{m} | g \mathbf{m} = \lambda S \mathbf{w}
proved    | b = (X^T P X)^{-1} X^T P y | 0 = X^T P y - X^T P X b | P = V^{-1}
proved    | \beta = (X^T V^{-1} X)^{-1} X^T V^{-1} y | X^T V^{-1} X \beta = X^T V^{-1} y
proved    | (A B)^T = B^T A^T
wrong     | (A B)^T = A^T B^T
unchecked | A B = B A
unchecked | (A + B)^2 = A^2 + 2 A B + B^2
proved    | (A B)^{-1} = B^{-1} A^{-1}
proved    | (I - P)(I - P) = I - 2 P + P^2
proved    | (I - P)(I - P) = I - P | P P = P
proved    | x^T y = \sum x_i y_i
wrong     | x^T x = \sum x_i
proved    | \| y - X \beta \|^2 = y^T y - 2 \beta^T X^T y + \beta^T X^T X \beta
wrong     | \| y - X \beta \|^2 = y^T y - \beta^T X^T y + \beta^T X^T X \beta
proved    | \sum_{i=1}^n (W e)_i^2 = e^T W^T W e
proved    | H H = H^T | H = X (X^T X)^{-1} X^T
proved    | \mathrm{tr}(X (X^T X)^{-1} X^T) = p | X \in \mathbb{R}^{n \times p}
wrong     | \mathrm{tr}(X (X^T X)^{-1} X^T) = n | X \in \mathbb{R}^{n \times p}
proved    | \mathrm{tr}(A B) = \mathrm{tr}(B A)
wrong     | \mathrm{tr}(A B C) = \mathrm{tr}(A C B)
proved    | \beta = (X^T X)^{-1} X^T y | X^T X \beta = X^T y
proved    | (X^T X + \lambda I) \beta = X^T y | \beta = (X^T X + \lambda I)^{-1} X^T y
proved    | \beta = (X^T X + \lambda I)^{-1} X^T y | X^T (y - X \beta) = \lambda \beta
proved    | \nabla_\beta (y - X\beta)^T (y - X\beta) = -2 X^T y + 2 X^T X \beta
wrong     | \nabla_\beta \| y - X\beta \|^2 = -X^T y + X^T X \beta
proved    | \frac{\partial}{\partial x} (x^T A x) = (A + A^T) x
proved    | \frac{\partial}{\partial x} (x^T A x) = 2 A x | A symmetric
proved    | \frac{\partial^2}{\partial \beta \partial \beta^T} \| y - X\beta \|^2 = 2 X^T X
wrong     | (X^T X)^{-1} X u = X^T u | X \in \mathbb{R}^{n \times p} | u \in \mathbb{R}^n
proved    | Var((X^T X)^{-1} X^T y) = \sigma^2 (X^T X)^{-1} | y = X \beta + \epsilon | \epsilon \sim N(0, \sigma^2 I)
wrong     | Var(X^T y) = \sigma^4 X^T X | y = X \beta + \epsilon | \epsilon \sim N(0, \sigma^2 I)
proved    | E[\epsilon^T (I - H) \epsilon] = (n - p) \sigma^2 | H = X (X^T X)^{-1} X^T | X \in \mathbb{R}^{n \times p} | \epsilon \sim N(0, \sigma^2 I)
computed  | \begin{pmatrix} 1 & 2 \\ 3 & 4 \end{pmatrix}^{-1} = \begin{pmatrix} -2 & 1 \\ 1.5 & -0.5 \end{pmatrix}
proved    | \begin{pmatrix} a & b \\ c & d \end{pmatrix}^{-1} = \frac{1}{a d - b c} \begin{pmatrix} d & -b \\ -c & a \end{pmatrix}
wrong     | \begin{pmatrix} 1 & 2 \end{pmatrix} \begin{pmatrix} 1 & 2 \end{pmatrix} = 5
proved    | \sum x_i x_i^T \beta = \sum (\beta^T x_i) x_i
proved    | \det(\sigma^2 V) = \sigma^{2n} \det(V) | V \in \mathbb{R}^{n \times n}
"""
TRAPS = r"""
proved    | w = 3 | x_i = \bar x + w - 3
wrong     | w = 4 | x = w + z | z = x - 3
proved    | \sum w_i = 3 n | w_i + (x_i - 3) = x_i
proved    | w = 3 | x = w + z | z = x - 3
wrong     | \beta Cov(X, Z) + Cov(X, U) = -\beta Cov(X, Z) | Cov(X, U) = 0
proved    | \sum_{i=1}^k \sum_{j=1}^{n_i} (y_{ij} - a_i) = \sum_{i=1}^k \sum_{j=1}^{n_i} y_{ij} - \sum_{i=1}^k n_i a_i
wrong     | \sum_{i=1}^k \sum_{j=1}^{n_i} a_i = n_1 \sum_{i=1}^k a_i
wrong     | \sum_{i=1}^k \sum_{j=1}^{n_i} y_{ij} = \sum_{i=1}^k \sum_{j=1}^{n_i} y_{ji}
proved    | \frac{d}{dt} \log \prod_{i=1}^n (t x_i)^{y_i} = \frac{n \bar y}{t}
proved    | \nabla_m \sum_{i=1}^n (\mathbf{x}_i - \mathbf{m})^T S^{-1} (\mathbf{x}_i - \mathbf{m}) = -2 \sum_{i=1}^n S^{-1} (\mathbf{x}_i - \mathbf{m}) | S symmetric
wrong     | \sum_{i=1}^n \mathbf{x}_i^T S^{-1} \mathbf{z}_i = \sum_{i=1}^n \mathbf{z}_i^T S^{-1} \mathbf{x}_i
wrong     | \sum_{i=1}^n \mathbf{x}_i^T S^{-1} \mathbf{x}_i = \sum_{i=1}^n \mathbf{x}_i^T S \mathbf{x}_i
proved    | E[(Z - E[Z]) (Z - E[Z])^T] = E[Z Z^T] - E[Z] E[Z]^T
proved    | \sum_{i=1}^n x_{n+1-i} = \sum x_i
proved    | \sum_{i=0}^{n-1} i x_{n-i} = \sum_{i=1}^n (n - i) x_i
wrong     | \sum_{i=1}^n i x_{n+1-i} = \sum_{i=1}^n i x_i
unchecked | b = X^T y (X^T X)^{-1} | X^T X b = X^T y
wrong     | Var(\sum (a X_i - X_1)) = \sum Var(a X_i - X_1)
proved    | u^T M M^T u \ge 0
wrong     | u^T M M u \ge 0
proved    | \lvert a + a \rvert \le \lvert a \rvert + \lvert a \rvert
proved    | b = a - c | b (a - 2) = (a - c)(a - 2) | a - 2 \ne 0
proved    | E[\sum (a X_i - X_1)] = \sum E[a X_i - X_1]
proved    | Var(\sum (X_i - X_1)) = Var(\sum X_i - n X_1)
proved    | a^2 + 3 > a
wrong     | (b - c)^n = (c - b)^n
unchecked | \bar{x} = 1 | \bar{x} = 1 | 2 \bar{x} = 0
wrong     | v^T M r u = v^T u M r
unchecked | x y^T = y^T x
wrong     | m x_{44444444444444444444} = x
wrong     | \sigma_{xy} > 0
wrong     | \beta_0 > 0 | \beta_1 positive
proved    | 2 \beta_1 > 0 | \beta_1 positive
wrong     | S_{xy} > 0 | S_{xx} positive
unchecked | Cov(X_1, X_3) = 0 | X_1, X_2 independent
proved    | Cov(X_1, X_2) = 0 | X_1, X_2 independent
unchecked | \frac{\partial}{\partial b} \sum e_i^2 = -2 \sum e_i
unchecked | \frac{\partial}{\partial m} \ln L = 0
proved    | \frac{\partial}{\partial b} \sum y_i^2 = 0
proved    | \sum_j \delta_{ij} x_j = x_i
computed  | 10! = 3.63 \times 10^6
wrong     | 10! = 3.61 \times 10^6
computed  | 2/3 = 6.67 \times 10^{-1}
unchecked | \sum_{i=1}^k n_i = n
wrong     | \mathrm{sign}(x)^2 = 1
unchecked | \mathrm{tr}(((((A^{16})^{16})^{16})^{16})^{16}) = \mathrm{tr}(((((A^{16})^{16})^{16})^{16})^{16})
wrong     | \lvert E[X] \rvert = E[X]
unchecked | \frac{\partial}{\partial \mu} E[X] = 0 | E[X] = \mu
unchecked | Cov(X, Z) = 0 | X, Y independent | Z, W independent
proved    | Cov(X, Y) = 0 | X, Y independent | Z, W independent
unchecked | Var(X^2) > 0 | X \sim N(0, 1)
unchecked | \sum_{j=1}^n (\bar{x}_j - \bar{x})^2 = 0
proved    | \sum_{i=0}^{n} x_i = n \bar{x} + x_0
proved    | \sum_{i=0}^{n-1} x_{i+1} = n \bar{x}
proved    | \sum (x_i + y_i) = n | x_i + y_i = 1
tested    | x_5 + y_5 = 1 | x_i + y_i = 1
proved    | \sum w_i x_i^2 \ge 0 | w_i \ge 0
wrong     | \sum w_i x_i^2 > 0 | w_i \ge 0
proved    | a > b | d = a - b | d positive
proved    | Var(X) = Var(Y) | U = X + Y | V = X - Y | U, V independent
wrong     | x^n \ge 0
proved    | \theta = \frac{n}{\sum \ln x_i} | \frac{n}{\theta} - \sum \ln x_i = 0
wrong     | \theta = -\frac{n}{\sum \ln x_i} | \frac{n}{\theta} - \sum \ln x_i = 0
unchecked | a > \sqrt{2} | a \sqrt{2} = 2
unchecked | a = 1 | \mathrm{sign}(a - \sqrt{2}) + a - \sqrt{2} + 1/2 = 0
unchecked | a = 1 | a + \ln 2 = 0 | a + \ln 3 = 0
proved    | 7 (1 - p) = 3 p | \frac{7}{p} - \frac{3}{1 - p} = 0
wrong     | p = 3/10 | \frac{7}{p} - \frac{3}{1 - p} = 0
proved    | \sum (y_i - a - b x_i) = 0 | s^2 = \frac{1}{n} \sum (y_i - a - b x_i)^2 | \frac{1}{s^2} \sum (y_i - a - b x_i) = 0
unchecked | A x = x A
proved    | \sqrt[3]{x^3} = x
computed  | \sqrt[3]{-8} = -2
unchecked | x_1 = 5 | x_i = i | x_1 = 5
unchecked | a = a | a + b = 1 | a + b = 2
proved    | \mathbf{1}^T \mathbf{1} = n
unchecked | \mathrm{tr}(X (X^T X)^{-1} X^T) = p
proved    | a_{ij} = a_{ji} | A symmetric
proved    | \mathrm{tr}(A^T A) \ge 0
proved    | b = \frac{\sum y_i \ln x_i}{\sum (\ln x_i)^2} | \sum (y_i - b \ln x_i) \ln x_i = 0
proved    | \sum \frac{1}{x_i (x_i + 1)} = \sum \frac{1}{x_i} - \sum \frac{1}{x_i + 1}
wrong     | \sum \frac{1}{x_i (x_i + 1)} = \sum \frac{1}{x_i} + \sum \frac{1}{x_i + 1}
"""
TABLES = TRAPS, SUMS, FUNCTIONS, DERIVATIVES, PREMISES, INEQUALITIES, NUMBERS, PROBABILITY, MATRICES


@pytest.mark.parametrize("row", [row for table in TABLES for row in table.strip().splitlines()])
def test_claim(row):
    status, claim, *given = (part.strip() for part in row.split(" | "))
    verdict = verify(claim, given)
    assert verdict.status == status, verdict.message
