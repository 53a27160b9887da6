set.seed(1)
n <- 300
x <- matrix(rnorm(2 * n * n), 2 * n)
y <- rnorm(2 * n)
k <- crossprod(x)
u <- chol(k)
results <- c(
  sum((x %*% k)^2), sum(diag(chol2inv(u))), sum(backsolve(u, k)^2), sum(solve(k, y[1:n])^2),
  sum(abs(eigen(k, symmetric = TRUE)$vectors[, 1])), sum(svd(x)$d),
  sum(qr.coef(qr(x, LAPACK = TRUE), y)^2), determinant(k)$modulus
)
cat(sprintf("result %.15e\n", results), sep = "")
