randn("seed", 1);
n = 300;
x = randn(2 * n, n);
y = randn(2 * n, 1);
k = x' * x;
u = chol(k);
[v, w] = eig(k);
[q, r] = qr(x, 0);
results = [norm(x * k, "fro"), trace(chol2inv(u)), norm(u \ k, "fro"), norm(k \ y(1:n)), ...
           norm(v(:, n), 1), max(eig(k, k + eye(n))), sum(svd(x)), norm(x \ y), norm(q' * y), ...
           norm(inv(x(1:n, :)), "fro")];
printf("result %.15e\n", results);
